"""HTML, Markdown, links and mentions, reduced to what a reader sees."""

import html
import re

_ENTITY = re.compile(r"&(?:amp;)?(#\d{1,7}|#x[0-9a-f]{1,6}|[a-z][a-z0-9]{1,30});", re.IGNORECASE)
# Only real tags: whatever else stands in angle brackets is shown to readers.
_INLINE_TAG = re.compile(
    r"</?(?:a|b|i|u|s|em|strong|del|ins|mark|small|su[bp]|span|code)>", re.IGNORECASE
)
_BLOCK_TAG = re.compile(r"</?(?:p|br|hr|div|li|ul|ol|pre|blockquote|h[1-6])/?>", re.IGNORECASE)
_PAIRED_MARKS = re.compile(r"(\*\*|__|~~|\|\|)([^\W_]{2,40})\1")
_MARKDOWN_LINK = re.compile(r"\[?([^\[\]]{0,100})\]\(https?://[^()]{0,2000}\)")
_LINK = re.compile(r"(?:https?://|\bwww\.)[\w./?=&%#~:+@-]+|\[url\]|<url>", re.IGNORECASE)
_MENTION = re.compile(r"(?<![\w@])(?:@|/?u/)\w[\w-]+|\[(?:user|name)\]|<user>", re.IGNORECASE)
# A lone letter before stars is a censored word, and the stars are its meaning.
_EMPHASIS = re.compile(r"(\b[a-zA-Z]\*{2,})|[*_~`|\\]+")


def strip_markup(word: str, link: str) -> str:
    word = _ENTITY.sub(lambda entity: html.unescape(f"&{entity[1]};"), word)
    if "<" in word:
        word = _BLOCK_TAG.sub(" ", _INLINE_TAG.sub("", word))
    if "](" in word:
        word = _MARKDOWN_LINK.sub(r"\1", word)
    return _PAIRED_MARKS.sub(r"\2", _LINK.sub(f" {link} ", word))


def hide_mentions(word: str, stand_in: str) -> str:
    """A user's name is not something that the writer said."""
    return _MENTION.sub(f" {stand_in} ", word)


def strip_emphasis(word: str) -> str:
    return _EMPHASIS.sub(lambda marks: marks[1] or " ", word)
