"""From text as typed to text as meant, with a map back."""

import re
from collections.abc import Callable
from functools import lru_cache

from umbrage.schema import Strict
from umbrage.text import characters, markup
from umbrage.text.disguises import SPACED_LETTERS, Unmasker
from umbrage.text.lexicon import Lexicon

Origin = tuple[int, int]
_WORD = re.compile(r"\S+")
_PLAIN_WORD = re.compile(r"""["(]?([a-zA-Z]+(?:'[a-z]+)?)[.,!?:;")]{0,3}""")
_REPEATED_SIGN = re.compile(r"([^\w\s*])\1{3,}")
_CACHED_WORDS = 32_768
_LONGEST_CACHED = 40


class NormaliserSettings(Strict):
    emoji: bool = True
    """Spell out emoji."""
    markup: bool = True
    """Strip HTML and Markdown; put stand-ins for links and mentions."""
    disguises: bool = True
    """Undo leetspeak, spacing, stretching and look-alike letters."""
    remove: bool = False
    """Delete emoji, links and mentions, where they would be named."""


class Normaliser:
    """Works word by word, so that most of the work is a look-up of words seen before."""

    def __init__(self, settings: NormaliserSettings, lexicon: Lexicon) -> None:
        self.settings = settings
        self.lexicon = lexicon
        self._unmasker = Unmasker(lexicon)
        self._link, self._user = ("", "") if settings.remove else ("url", "user")
        self._emoji = characters.drop_emoji if settings.remove else characters.name_emoji
        self._remembered: Callable[[str], str] = lru_cache(_CACHED_WORDS)(self._clean)

    def __call__(self, text: str) -> str:
        joined = " ".join(filter(None, map(self._word, text.split())))
        if not self.settings.disguises:
            return joined
        return SPACED_LETTERS.sub(self._unmasker.join_letters, joined)

    def with_origins(self, text: str) -> tuple[str, list[Origin]]:
        """The normalised text and, for each of its characters, the slice of `text` behind it."""
        words: list[str] = []
        origins: list[Origin] = []
        for word in _WORD.finditer(text):
            if cleaned := self._word(word[0]):
                words.append(cleaned)
                own = [(index, index + 1) for index in range(*word.span())]
                origins += [*_align(word[0], cleaned, own), (word.end(), word.end())]
        joined = " ".join(words)
        pieces: list[str] = []
        moved: list[Origin] = []
        done = 0
        for spaced in SPACED_LETTERS.finditer(joined) if self.settings.disguises else ():
            rejoined = self._unmasker.join_letters(spaced)
            letters = (origins[at] for at in range(*spaced.span()) if joined[at] != " ")
            pieces += [joined[done : spaced.start()], rejoined]
            moved += origins[done : spaced.start()]
            for character in rejoined:
                moved.append(moved[-1] if character == " " else next(letters))
            done = spaced.end()
        return "".join(pieces) + joined[done:], moved + origins[done:-1]

    def _word(self, word: str) -> str:
        return self._remembered(word) if len(word) <= _LONGEST_CACHED else self._clean(word)

    def _clean(self, word: str) -> str:
        if (plain := _PLAIN_WORD.fullmatch(word)) and plain[1].lower() in self.lexicon:
            return word
        if self.settings.markup:
            word = markup.strip_markup(word, self._link)
        if not (word.isascii() and word.isprintable()):
            word = characters.fold_styles(word)
            if self.settings.emoji:
                word = self._emoji(word)
            word = characters.drop_invisible(" ".join(word.split()))
        if self.settings.disguises:
            word = self._unmasker.unmask(word)
        if self.settings.markup:
            word = markup.strip_emphasis(markup.hide_mentions(word, self._user))
        return " ".join(_REPEATED_SIGN.sub(r"\1\1\1", word).split())


def _align(before: str, after: str, origins: list[Origin]) -> list[Origin]:
    """Unchanged ends keep their places; all that lies between stands for the changed middle."""
    if (start := before.find(after)) >= 0:
        return origins[start : start + len(after)]
    shortest = min(len(before), len(after)) - 1
    head = next((at for at in range(shortest) if before[at] != after[at]), shortest)
    tail = next((at for at in range(shortest - head) if before[~at] != after[~at]), shortest - head)
    middle = (origins[head][0], origins[len(before) - tail - 1][1])
    return origins[:head] + [middle] * (len(after) - head - tail) + origins[len(before) - tail :]
