"""Choose a threshold from scores and true labels."""

import numpy as np
from numpy.typing import NDArray

from umbrage.labels import Scores

DEFAULT_THRESHOLD = 0.5
_CANDIDATES = np.linspace(0.02, 0.98, 97)


def best_f1_threshold(scores: Scores, truth: NDArray[np.bool_]) -> float:
    """The middle of the best plateau of F1, since a lone peak is mostly luck."""
    if truth.all() or not truth.any():
        return DEFAULT_THRESHOLD
    flagged = scores[:, None] >= _CANDIDATES
    f1 = 2 * (flagged & truth[:, None]).sum(0) / (flagged.sum(0) + truth.sum())
    return round(float(np.median(_CANDIDATES[f1 >= 0.99 * f1.max()])), 3)
