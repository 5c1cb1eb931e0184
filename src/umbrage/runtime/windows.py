"""Read a long text in overlapping pieces, and make one set of scores of theirs."""

import math
from collections.abc import Collection
from itertools import pairwise

import numpy as np

from umbrage.bundle.manifest import Windows
from umbrage.labels import ROOT, LabelTree, Scores

# No amount of padding may hide blatant abuse.
_LARGEST_DIVISOR = 16


def cut(tokens: int, special: int, windows: Windows) -> list[slice]:
    """Evenly spaced pieces of full size that cover every token."""
    if tokens + special <= windows.whole:
        return [slice(0, tokens)]
    size = min(windows.size, windows.whole - special)
    steps = math.ceil((tokens - size) / max(1, size - windows.overlap))
    starts = (round(step * (tokens - size) / steps) for step in range(steps + 1))
    return [slice(start, start + size) for start in starts]


def sentences(ids: list[int], stops: Collection[int], longest: int) -> list[slice]:
    """Polite words beside an insult water it down, so each sentence is also read on its own."""
    ends = [
        at + 1
        for at, (token, following) in enumerate(pairwise(ids))
        if token in stops and following not in stops
    ]
    pieces = pairwise([0, *ends, len(ids)])
    return [slice(start, end) for start, end in pieces if 1 < end - start <= longest]


def merge(pieces: Scores, tree: LabelTree, windows: Windows) -> Scores:
    """Each top-level label's worst piece speaks for it, and for the labels below it."""
    if ROOT in tree.exclusive and tree.negative is None:
        return np.asarray(pieces.mean(axis=0))
    odds_divisor = min(max(1, len(pieces) / windows.free) ** windows.allowance, _LARGEST_DIVISOR)
    if tree.negative is not None:
        fine = tree.names.index(tree.negative)
        merged = pieces[pieces[:, fine].argmin()].copy()
        merged[fine] *= odds_divisor
        return np.asarray(merged / merged[tree.columns(tree.top_level)].sum())
    worst = pieces.argmax(axis=0)[tree.top_columns]
    merged = pieces[worst, np.arange(len(worst))]
    top = merged[tree.top_columns]
    return np.asarray(merged / (top + odds_divisor * (1 - top)))
