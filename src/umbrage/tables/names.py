"""What columns are usually called."""

import re
import unicodedata
from typing import Any

# "comment_text", "Message body" and "snippet.textOriginal" are all made of such words.
_TEXT_NOUN = re.compile(
    "(?:text|comment|body|message|content|tweet|post|review|sentence|reply|selftext|caption"
    "|feedback|utterance|msg|txt|kommentar|commentaire|comentario|texte|texto|testcase)s?"
)
_TEXT_NAME = re.compile(
    f"(?:{_TEXT_NOUN.pattern}|full|raw|original|display|plain|clean|cleaned|user|chat|html)+"
)
_COMMON_WORD = re.compile(
    "id|index|no|number|author|user|username|name|email|labels?|category|class|target|split|date"
    "|time|timestamp|created|score|likes|rating|thread|topic|title|url|language|source"
)
_WORD = re.compile(r"[A-Z]+(?![a-z])|[^\W_][^\W_A-Z]*")
_LONGEST_NAME = 200


def fold(name: str) -> str:
    """The same for "Comment Text", "comment_text" and "commentText"."""
    return "".join(words(name[:_LONGEST_NAME])) or name.strip()


def words(name: str) -> list[str]:
    return [word.casefold() for word in _WORD.findall(unicodedata.normalize("NFKC", name))]


def is_text_name(name: str) -> bool:
    folded = fold(name)
    return bool(_TEXT_NAME.fullmatch(folded) and _TEXT_NOUN.search(folded))


def holds_text(value: Any) -> bool:
    """Whether nested JSON has a text under a usual name, at any depth."""
    if isinstance(value, dict):
        return any(
            is_text_name(key) if isinstance(inner, str) else holds_text(inner)
            for key, inner in value.items()
        )
    return isinstance(value, list) and any(map(holds_text, value))


def is_common_name(name: str) -> bool:
    parts = words(name[:_LONGEST_NAME])
    is_short = 0 < len(parts) <= 2 and name.strip()[-1].isalnum()
    return is_short and bool(_COMMON_WORD.fullmatch(parts[-1]))


def unique_names(headings: list[str]) -> dict[str, str]:
    """A name of its own for each column: a second `text` is `text_2`, a blank is `column_5`."""
    headings = [heading.strip() for heading in headings]
    taken = set(headings)
    names: dict[str, str] = {}
    copies: dict[str, int] = {}
    for number, heading in enumerate(headings, 1):
        name = base = heading or f"column_{number}"
        while name in names or (name != heading and name in taken):
            copies[base] = copies.get(base, 1) + 1
            name = f"{base}_{copies[base]}"
        names[name] = heading
    return names
