"""Pieces of longer rows, since a long text is scored in windows and sentence by sentence."""

import re
from collections.abc import Iterator

import numpy as np

from umbrage.data.examples import Example
from umbrage.labels import LabelTree

_SENTENCE = re.compile(r"\S.*?(?:[.!?]+(?=\s)|$)", re.MULTILINE)
_EXCERPT_WORDS = 24
# Annotators marked the worst words, so the rest of a toxic post is only mostly civil.
_UNMARKED = {"toxicity": 0.15, "insult": 0.08}
_MARKED = {"toxicity": 0.9}


def excerpts(harmless: Example) -> list[Example]:
    """Windows, which start and end in the middle of sentences."""
    words = harmless.text.split()
    starts = range(_EXCERPT_WORDS // 2, len(words) - _EXCERPT_WORDS, _EXCERPT_WORDS)[:4]
    targets = np.nan_to_num(harmless.targets)
    return [
        Example(" ".join(words[start : start + _EXCERPT_WORDS]), targets, "train", "excerpts")
        for start in starts
    ]


def harmless_sentences(harmless: Example) -> list[Example]:
    targets = np.nan_to_num(harmless.targets)
    return [
        Example(sentence[0], targets, "train", "harmless_sentences")
        for sentence in _sentences(harmless.text)
    ]


def sentences_by_marks(post: Example, tree: LabelTree) -> Iterator[Example]:
    """Whole toxic posts teach that their topic and style are toxic. Their sentences do not."""
    for sentence in _sentences(post.text):
        start, end = sentence.span()
        marked = frozenset(at - start for at in post.marked or () if start <= at < end)
        labels = _MARKED if marked else _UNMARKED
        targets = np.array([labels.get(name, np.nan) for name in tree.names], dtype=np.float32)
        source = "marked_sentences" if marked else "unmarked_sentences"
        yield Example(sentence[0], targets, "train", source, marked)


def _sentences(text: str) -> list[re.Match[str]]:
    """Those of two words or more, in a text that has several."""
    found = [sentence for sentence in _SENTENCE.finditer(text) if " " in sentence[0]]
    return found if len(found) > 1 else []
