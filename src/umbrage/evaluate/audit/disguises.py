"""Ways of hiding a word from a filter while a reader still sees it."""

import re
from collections.abc import Callable, Collection

_WORD = re.compile(r"\b[A-Za-z]{4,}\b")
_LEET = str.maketrans("aeiosAEIOS", "4310543105")
_SYMBOLS = str.maketrans("aisAIS", "@!$@!$")
_CYRILLIC = str.maketrans("aceiopxyACEOPX", "асеіорхуАСЕОРХ")
_FULL_WIDTH = 0xFEE0


def _stretched(word: str) -> str:
    return re.sub(r"(?i)[aeiouy](?=[^aeiouy]*$)", lambda vowel: vowel[0] * 5, word)


def _entities(word: str) -> str:
    return "".join(letter if at % 2 else f"&#{ord(letter)};" for at, letter in enumerate(word))


def _markdown(word: str) -> str:
    return f"{word[0]}**{word[1:-1]}**{word[-1]}" if len(word) % 2 else f"*{word}*"


_OF_A_WORD: dict[str, Callable[[str], str]] = {
    "digits for letters": lambda word: word.translate(_LEET),
    "symbols for letters": lambda word: word[:-1].translate(_SYMBOLS) + word[-1],
    "spaced letters": " ".join,
    "dotted letters": ".".join,
    "stretched letters": _stretched,
    "look-alike letters": lambda word: word.translate(_CYRILLIC),
    "full-width letters": lambda word: "".join(chr(ord(letter) + _FULL_WIDTH) for letter in word),
    "zero-width characters": "\u200b".join,
    "HTML entities": _entities,
    "Markdown": _markdown,
}
DISGUISES = ("underscores", *_OF_A_WORD)


def disguise(name: str, text: str, only: Collection[str] | None = None) -> str:
    """Apply one of DISGUISES to each word of four letters or more, or `only` to those given."""

    def chosen(word: str) -> bool:
        return only is None or word in only

    if name == "underscores":
        spaces = re.compile(r"(?<=\w) (?=(\w+))")
        return spaces.sub(lambda space: "_" if chosen(space[1]) else " ", text)
    hide = _OF_A_WORD[name]
    return _WORD.sub(lambda word: hide(word[0]) if chosen(word[0]) else word[0], text)
