"""Silver labels: unlabelled texts that a classifier and similarity agree on (Feely et al. 2023)."""

import re
from collections import Counter
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from umbrage.data.examples import Example, strongest_target
from umbrage.labels import ROOT, LabelTree, Scores
from umbrage.recipe.teaching import Terms

_WORD = re.compile(r"\w+")


def rank_terms(gold: Sequence[Example], tree: LabelTree, settings: Terms) -> list[str]:
    """By the ratio of their mentions in flagged rows to those in the others, highest first."""
    pattern = any_term(settings.given) if settings.given else _WORD
    flagged: Counter[str] = Counter()
    others: Counter[str] = Counter()
    for example in gold:
        side = flagged if strongest_target(example, tree) >= 0.5 else others
        side.update(pattern.findall(example.text.lower()))
    common = [term for term in flagged if flagged[term] + others[term] > settings.seen_over]
    return sorted(common, key=lambda term: -flagged[term] / (others[term] + 1))[: settings.top]


def any_term(terms: Sequence[str]) -> re.Pattern[str]:
    longest_first = sorted(map(re.escape, terms), key=len, reverse=True)
    return re.compile(rf"(?<!\w)(?:{'|'.join(longest_first)})(?!\w)", re.IGNORECASE)


def class_scores(scores: Scores, tree: LabelTree) -> Scores:
    """[rows, classes]: the finest labels and, unless one of them is always true, "none"."""
    finest = scores[:, _finest(tree)]
    if ROOT in tree.exclusive:
        return finest
    return np.column_stack([finest, 1 - scores[:, tree.thresholded_columns].max(1)])


def class_targets(tree: LabelTree) -> Scores:
    """[classes, labels]. A class says nothing of the labels that are independent of it."""
    held = tree.ancestry().T[_finest(tree)]
    targets = np.where(tree.independence() > held, np.nan, held)
    none = [] if ROOT in tree.exclusive else [np.zeros(len(tree.names))]
    return np.array([*targets, *none], dtype=np.float32)


def pick(classifier: Scores, similarity: Scores, weight: float, top: int) -> NDArray[np.intp]:
    """For each text its class, or -1. Each class gets its `top` texts, and no text gets two."""
    blend = (1 - weight) * _rescaled(classifier) + weight * _rescaled(similarity)
    texts, classes = blend.shape
    chosen = np.full(texts, -1, dtype=np.intp)
    room = [min(top, texts // classes)] * classes
    for place in np.argsort(-blend, axis=None, kind="stable"):
        text, kind = divmod(int(place), classes)
        if room[kind] and chosen[text] < 0:
            chosen[text] = kind
            room[kind] -= 1
            if not any(room):
                break
    return chosen


def _finest(tree: LabelTree) -> list[int]:
    return tree.columns([name for name in tree.names if not tree.children(name)])


def _rescaled(scores: Scores) -> Scores:
    """Each column from 0 to 1."""
    return np.asarray((scores - scores.min(0)) / np.maximum(np.ptp(scores, axis=0), 1e-9))
