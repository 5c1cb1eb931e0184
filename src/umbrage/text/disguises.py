"""Undo respellings, with the lexicon to say which reading is a word."""

import re
from collections.abc import Iterator
from itertools import islice, product

from umbrage.text.characters import is_lookalike, latin_skeleton, may_be_latin
from umbrage.text.lexicon import Lexicon

_LEET = {"0": "o", "1": "il", "3": "e", "4": "a", "5": "s", "6": "g", "7": "t", "8": "b"}
_LEET |= {"9": "g", "@": "a", "$": "s", "!": "i", "+": "t", "|": "il", "€": "e", "£": "l"}
_FIRST_READING = str.maketrans({sign: letters[0] for sign, letters in _LEET.items()})
_LONGEST_DISGUISE = 200
_MOST_READINGS = 64
_VERY_COMMON, _COMMON = 150, 3000

_LETTERS = re.compile(r"[^\W\d_]+")
_DIGIT = re.compile(r"[\d@$]")
_RUN = re.compile(r"(.)\1*")
_TRIPLE = re.compile(r"([^\W\d])\1{2,}", re.IGNORECASE)
_LATIN_OR_TRIPLE = re.compile(r"[a-zA-Z0-9]|(.)\1\1")
_SEPARATORS = re.compile(r"([-._*~`/\\|,^]+)")
_COMPOUND = re.compile(
    r"(?:[^\W_]|[@$€]|!(?=[a-z@$]{2}))(?:[-\w@$€£!+.*~`/\\|,^']*(?:[^\W_]|[$@]))?"
)
_QUANTITY = re.compile(r"[$€£]?[\d.,]+(?:[a-zA-Z]|st|nd|rd|th|am|pm)?|[A-Z]{1,2}\d{2,}")
SPACED_LETTERS = re.compile(r"(?<![\w'])[a-zA-Z0-9@$](?: (?:' )?[a-zA-Z0-9@$](?!\w))+(?:'[a-z]\b)?")


class Unmasker:
    """Reads `1d10t`, `i.d.i.o.t`, `idiooot`, `id*ot` and `i d i o t` as `idiot`."""

    def __init__(self, lexicon: Lexicon) -> None:
        self._lexicon = lexicon

    def unmask(self, word: str) -> str:
        if not word.isascii():
            word = _LETTERS.sub(self._in_latin, word) if may_be_latin(word) else word
            # In other scripts, only stretching can be undone, and looking for more is slow.
            if not _LATIN_OR_TRIPLE.search(word):
                return word
        return _COMPOUND.sub(self._compound, word)

    def join_letters(self, spaced: re.Match[str]) -> str:
        """The words in a match of SPACED_LETTERS."""
        letters = spaced[0].replace(" ", "").lower()
        if _DIGIT.search(letters) and (len(letters) < 4 or _QUANTITY.fullmatch(letters)):
            return spaced[0]
        return " ".join(self._lexicon.segment(letters.translate(_FIRST_READING)))

    def _in_latin(self, letters: re.Match[str]) -> str:
        word = letters[0]
        skeleton = latin_skeleton(word)
        mixed = any(map(str.isascii, word)) and any(map(is_lookalike, word))
        return (
            skeleton
            if skeleton.isascii() and (mixed or skeleton.lower() in self._lexicon)
            else word
        )

    def _compound(self, compound: re.Match[str]) -> str:
        word = compound[0]
        if whole := self._read(word):
            return whole
        pieces = _SEPARATORS.split(word)
        parts = pieces[::2]
        if len(parts) > 2 and all(len(part) == 1 for part in parts) and _LETTERS.search(word):
            return " ".join(parts)
        readings = [self._read(part) for part in parts]
        all_words = all(
            reading and (len(reading) > 2 or self._is_among(reading.lower(), _VERY_COMMON))
            for reading in readings
        )
        if len(parts) > 1 and (joined := self._joined(word, parts, all_words)):
            return joined
        pieces[::2] = [
            reading or self._unknown(part) for reading, part in zip(readings, parts, strict=True)
        ]
        return "".join(pieces)

    def _unknown(self, word: str) -> str:
        """A rare word can be disguised too. At worst, this turns one odd string into another."""
        plain = word.lower().translate(_FIRST_READING)
        stretches = _LETTERS.findall(word.lower())
        holds_a_word = any(len(each) > 3 and each in self._lexicon for each in stretches)
        if len(stretches) > 1 and len(word) > 4 and plain.isalpha() and not holds_a_word:
            word = plain
        return _TRIPLE.sub(r"\1" if len(set(plain)) > 1 else r"\1\1\1", word)

    def _joined(self, word: str, parts: list[str], all_words: bool) -> str | None:
        """The one word that separators or stars hide. Real words side by side stay apart."""
        if all_words or not word.isascii():
            return None
        glued = "".join(parts)
        filled = self._lexicon.fill(word.lower()) if "*" in word else None
        return filled or (self._read(glued) if len(glued) > 3 else None)

    def _read(self, word: str) -> str | None:
        """The known word that this spells."""
        lower = word.lower()
        if lower in self._lexicon:
            return word
        if len(word) > _LONGEST_DISGUISE or not _LETTERS.search(word):
            return None
        if lower.replace("'", "").isalpha():
            # A name or an acronym often differs from a word by one doubled letter.
            is_name = not word.islower() and len(word) - len(_RUN.findall(lower)) < 2
            return None if is_name or len(set(lower)) == 1 else self._unstretched(lower)
        spellings = list(_leet_readings(lower))
        plain = self._lexicon.commonest(spellings)
        if len(word) < 3 or _QUANTITY.fullmatch(word):
            return plain if plain and self._is_among(plain, _VERY_COMMON) else None
        return plain or (self._unstretched(spellings[0]) if _TRIPLE.search(spellings[0]) else None)

    def _unstretched(self, word: str) -> str | None:
        options = [
            (run[1], run[0][:2]) if len(run[0]) > 1 else (run[1],) for run in _RUN.finditer(word)
        ]
        spellings = ["".join(letters) for letters in islice(product(*options), _MOST_READINGS)]
        # Where two common words fit (as, ass), the writer stretched the one with the double letter.
        common = (spelling for spelling in spellings if self._is_among(spelling, _COMMON))
        return max(common, key=len, default=None) or self._lexicon.commonest(spellings)

    def _is_among(self, word: str, commonest: int) -> bool:
        return self._lexicon.ranks.get(word, commonest + 1) <= commonest


def _leet_readings(word: str) -> Iterator[str]:
    readings = product(*(_LEET.get(character, character) for character in word))
    return map("".join, islice(readings, _MOST_READINGS))
