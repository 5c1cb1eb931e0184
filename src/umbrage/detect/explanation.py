"""The words behind each label."""

import re
from collections.abc import Iterator
from dataclasses import replace

from umbrage.labels import LabelTree
from umbrage.results import Span
from umbrage.runtime import Evidence
from umbrage.text.groups import ANY_GROUP

# A word is marked if its evidence is this share of the strongest word's.
_SHARE_OF_STRONGEST = 0.6
_FUNCTION_WORD = re.compile(
    "a|an|the|all|any|and|or|but|so|too|of|to|in|on|at|for|with|as|is|are|was|were|be|been|do|does|"
    "have|has|will|would|should|can|i|we|they|them|their|it|this|that|these|those|my|our|people",
    re.IGNORECASE,
)
_BRIDGE = re.compile(rf"[ '_*-]|(?: (?:{_FUNCTION_WORD.pattern})){{1,2}} ", re.IGNORECASE)


def mark_words(text: str, evidence: Evidence, tree: LabelTree, labels: list[str]) -> list[Span]:
    words = list(_words(text, evidence.places))
    spans = []
    for column, label in enumerate(tree.thresholded):
        if label not in labels or not words:
            continue
        weights = evidence.weights[:, column].tolist()
        scored = [
            Span(start, end, label, round(max(weights[token] for token in tokens), 4))
            for start, end, tokens in words
        ]
        spans += _join_neighbours(text, _strongest(text, scored))
    return spans


def _strongest(text: str, words: list[Span]) -> list[Span]:
    """A group's name outweighs what is said of the group, so it does not set the bar."""
    telling = [word for word in words if not _FUNCTION_WORD.fullmatch(text, word.start, word.end)]
    said = [word for word in telling if not ANY_GROUP.match(text, word.start, word.end)]
    least = _SHARE_OF_STRONGEST * max(word.score for word in said or telling or words)
    return [word for word in telling or words if word.score >= least]


def _words(text: str, places: list[tuple[int, int]]) -> Iterator[tuple[int, int, list[int]]]:
    """Tokens gathered into whole words. Bare punctuation is never a reason."""
    word: tuple[int, int, list[int]] | None = None
    for token, (start, end) in enumerate(places):
        piece = text[start:end]
        if piece.isascii() and not any(map(str.isalnum, piece)):
            continue
        start += len(piece) - len(piece.lstrip())
        if word and start <= word[1]:
            word[2].append(token)
            word = (word[0], max(end, word[1]), word[2])
            continue
        if word:
            yield word
        word = (start, end, [token])
    if word:
        yield word


def _join_neighbours(text: str, words: list[Span]) -> list[Span]:
    spans: list[Span] = []
    for word in words:
        if spans and _BRIDGE.fullmatch(text, spans[-1].end, word.start):
            spans[-1] = replace(spans[-1], end=word.end, score=max(spans[-1].score, word.score))
        else:
            spans.append(word)
    return spans
