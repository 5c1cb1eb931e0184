"""What columns are usually called."""

import re
import unicodedata

# "comment_text", "Message body" and "snippet.textOriginal" are all made of these words.
_TEXT_NOUNS = frozenset(
    [
        "text",
        "comment",
        "body",
        "message",
        "content",
        "tweet",
        "post",
        "review",
        "sentence",
        "reply",
        "selftext",
        "caption",
        "feedback",
        "utterance",
        "msg",
        "txt",
        "kommentar",
        "commentaire",
        "comentario",
        "texte",
        "texto",
    ]
)
_TEXT_QUALIFIERS = frozenset(
    [
        "full",
        "raw",
        "original",
        "display",
        "plain",
        "clean",
        "cleaned",
        "user",
        "chat",
        "html",
        "markdown",
    ]
)
_OTHER_TEXT_NAMES = frozenset({"testcase", "commenttext", "messagetext", "fulltext", "tweettext"})
_COMMON_WORDS = frozenset(
    [
        "id",
        "index",
        "no",
        "number",
        "author",
        "user",
        "username",
        "name",
        "email",
        "label",
        "labels",
        "category",
        "class",
        "target",
        "split",
        "date",
        "time",
        "timestamp",
        "created",
        "score",
        "likes",
        "rating",
        "thread",
        "topic",
        "title",
        "url",
        "language",
        "source",
    ]
)
_WORD = re.compile(r"[A-Z]+(?![a-z])|[^\W_][^\W_A-Z]*")
_LONGEST_NAME = 200


def fold(name: str) -> str:
    """The same for "Comment Text", "comment_text" and "commentText"."""
    return "".join(words(name)) or name.strip()


def words(name: str) -> list[str]:
    return [word.casefold() for word in _WORD.findall(unicodedata.normalize("NFKC", name))]


def is_text_name(name: str) -> bool:
    if len(name) > _LONGEST_NAME:
        return False
    parts = {word.removesuffix("s") for word in words(name)}
    made_of_text_words = bool(parts & _TEXT_NOUNS) and parts <= _TEXT_NOUNS | _TEXT_QUALIFIERS
    return made_of_text_words or fold(name) in _OTHER_TEXT_NAMES


def is_common_name(name: str) -> bool:
    parts = words(name[:_LONGEST_NAME])
    return 0 < len(parts) <= 2 and parts[-1] in _COMMON_WORDS and name.strip()[-1].isalnum()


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
