"""Unicode that changes how a word is stored, but not how it reads."""

import re
import unicodedata
from functools import lru_cache

_PICTOGRAPHS = re.compile(
    "[\u2190-\u21ff\u2300-\u23ff\u25a0-\u27bf\u2b00-\u2bff\U0001f000-\U0001faff]"
    "[\u2190-\u2bff\u200d\ufe0f\U0001f000-\U0001faff\U000e0020-\U000e007f]{0,31}"
)
_STYLED_LETTER = re.compile(
    r"(?:LATIN LETTER SMALL CAPITAL|(?:CIRCLED|SQUARED|PARENTHESIZED) LATIN \w+ LETTER) ([A-Z])"
)
_PLAIN_LETTER = re.compile(r"LATIN \w+ LETTER (?:DOTLESS |SCRIPT )?([A-Z])(?: WITH .*)?")
_BLANK_LETTERS = "\u115f\u1160\u3164\uffa0"
_TYPOGRAPHY = {"\u2018": "'", "\u2019": "'", "\u02bc": "'", "\u201c": '"', "\u201d": '"'}
_LOOKALIKES = dict(
    zip(
        "аАвВсСԁеЕёһНіІїјЈкКӏмМнпоОрРԛгѕЅтТцѵԝшхХуУүьαΑβΒϲεΕΗιΙίϳκΚΜηΝοΟόρΡτΤυμνωχΧγΥΖօսոհɑɩ",
        "aAbBcCdeEehHiIijJkKlmMhnoOpPqrsStTuvwwxXyYybaAbBceEHiIijkKMnNoOopPtTuuvwxXyYZounhai",
        strict=True,
    )
)
_LATIN_LOOKING = re.compile(f"[A-Za-z\u00c0-\u02af\u1d00-\u1eff{''.join(_LOOKALIKES)}]")


def name_emoji(word: str) -> str:
    """Spell emoji out, since an encoder's vocabulary has none."""
    return _PICTOGRAPHS.sub(lambda run: _name_run(run[0]), word)


def drop_emoji(word: str) -> str:
    return _PICTOGRAPHS.sub(" ", word)


@lru_cache(maxsize=4096)
def _name_run(run: str) -> str:
    import emoji  # Its tables take longer to load than a text takes to score.

    named = emoji.demojize(run, delimiters=("\0", "\0")).split("\0")
    # A repeat adds length and no meaning.
    parts = [part for part in dict.fromkeys(named) if part]
    return f" {' '.join(parts)} ".replace("_", " ") if len(named) > 1 else run


def fold_styles(word: str) -> str:
    """Full-width, bold, circled and small-capital letters as plain ones."""
    return unicodedata.normalize("NFKC", "".join(map(_unstyled, word)))


def drop_invisible(word: str) -> str:
    """Remove zero-width and control characters, and marks piled on letters."""
    return "".join(filter(_is_visible, word))


def latin_skeleton(word: str) -> str:
    """Each letter as the ASCII one that it looks like, where there is one."""
    return "".join(map(_lookalike, word))


def may_be_latin(word: str) -> bool:
    return bool(_LATIN_LOOKING.search(word))


def is_lookalike(character: str) -> bool:
    return character in _LOOKALIKES


@lru_cache(maxsize=8192)
def _unstyled(character: str) -> str:
    if styled := _STYLED_LETTER.search(unicodedata.name(character, "")):
        return styled[1].lower()
    # A tokenizer refuses half of a surrogate pair, and a few ligatures unfold into whole phrases.
    if "\ud800" <= character <= "\udfff" or len(unicodedata.normalize("NFKC", character)) > 6:
        return ""
    return _TYPOGRAPHY.get(character, character)


@lru_cache(maxsize=8192)
def _is_visible(character: str) -> bool:
    return character == " " or not (
        unicodedata.category(character) in ("Cf", "Cc")
        or "\u0300" <= character <= "\u036f"
        or "\ufe00" <= character <= "\ufe0f"
        or character in _BLANK_LETTERS
    )


@lru_cache(maxsize=8192)
def _lookalike(character: str) -> str:
    if plain := _PLAIN_LETTER.fullmatch(unicodedata.name(character, "")):
        return plain[1] if character.isupper() else plain[1].lower()
    return _LOOKALIKES.get(character, character)
