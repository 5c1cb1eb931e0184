"""Choose a threshold from scores and true labels."""

import numpy as np
from numpy.typing import NDArray

from umbrage.labels import Scores

DEFAULT_THRESHOLD = 0.5
_CANDIDATES = np.arange(1, 1000) / 1000


def flag_counts(
    scores: Scores, truth: NDArray[np.bool_], thresholds: NDArray[np.float64]
) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """For each threshold, how many rows reach it rightly, and how many wrongly."""
    right, wrong = (
        len(part) - np.searchsorted(np.sort(part), thresholds)
        for part in (scores[truth], scores[~truth])
    )
    return right, wrong


def best_f1_threshold(scores: Scores, truth: NDArray[np.bool_]) -> float:
    """The middle one of the thresholds near the best F1, since a lone peak is mostly luck."""
    if truth.all() or not truth.any():
        return DEFAULT_THRESHOLD
    right, wrong = flag_counts(scores, truth, _CANDIDATES)
    f1 = 2 * right / (right + wrong + truth.sum())
    return float(np.quantile(_CANDIDATES[f1 >= 0.99 * f1.max()], 0.5, method="nearest"))
