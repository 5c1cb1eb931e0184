"""Figures from arrays, with their intervals.

Truth and predictions are either one class for each row, or [rows, labels] of 0 and 1, where NaN
in the truth means "not labelled".
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.stats import binomtest, rankdata
from sklearn.metrics import roc_auc_score

from umbrage.evaluate.bootstrap import Estimate, Floats, bootstrap
from umbrage.labels import Scores

UNDEFINED = Estimate(np.nan, np.nan, np.nan)
_KINDS = _RIGHT, _FALSE_ALARM, _MISS = 1, 2, 3
_RANK_BINS = 500
_CALIBRATION_BINS = 10
# Wilson's 95% bound for a share of 0 or 1 is what this many rows of the other kind would make it.
_UNSEEN_ROWS = 1.96**2


def macro_f1(truth: ArrayLike, predicted: ArrayLike) -> Estimate:
    """The mean F1 of the classes that occur in either array."""
    (outcomes,) = _outcomes(truth, predicted)
    return _estimate(outcomes, lambda _precision, _recall, f1: [defined_mean(f1)])[0]


def macro_f1_gain(truth: ArrayLike, predicted: ArrayLike, rival: ArrayLike) -> Estimate:
    """By how much `predicted` beats `rival`, with both judged on the same resamples."""
    outcomes = np.hstack(_outcomes(truth, predicted, rival))
    half = outcomes.shape[1] // 2
    return _estimate(
        outcomes, lambda _p, _r, f1: [defined_mean(f1[:half]) - defined_mean(f1[half:])]
    )[0]


def precision_recall_f1(truth: ArrayLike, predicted: ArrayLike) -> list[list[Estimate]]:
    """The three figures of each label, or of each class in sorted order."""
    (outcomes,) = _outcomes(truth, predicted)
    estimates = _estimate(outcomes, lambda *figures: np.column_stack(figures).ravel())
    return [estimates[start : start + 3] for start in range(0, len(estimates), 3)]


def accuracy(truth: ArrayLike, predicted: ArrayLike) -> Estimate:
    """The share of rows with no mistake."""
    (outcomes,) = _outcomes(truth, predicted)
    return proportion(int((outcomes <= _RIGHT).all(axis=1).sum()), len(outcomes))


def auc(truth: NDArray[np.bool_], scores: Scores) -> Estimate:
    """The chance that a true row scores above a false one."""
    if truth.all() or not truth.any():
        return UNDEFINED

    def prepare(distinct: NDArray[np.intp]) -> Callable[[Floats], Floats]:
        def area(counts: Floats) -> Floats:
            no, yes = np.bincount(distinct[:, 0], counts, 2 * _RANK_BINS).reshape(2, -1)
            return np.array([yes @ (no.cumsum() - no / 2) / (yes.sum() * no.sum())])

        return area

    # Only the interval is drawn from binned ranks.
    bins = (rankdata(scores, "min") - 1) * _RANK_BINS // len(scores)
    (binned,) = bootstrap((bins + _RANK_BINS * truth).astype(np.intp)[:, None], prepare)
    value = float(roc_auc_score(truth, scores))
    return Estimate(value, min(binned.low, value), max(binned.high, value))


def calibration_error(truth: NDArray[np.bool_], scores: Scores) -> float:
    """The mean gap between a score and the share of true rows in its tenth of the scale."""
    bins = np.minimum(scores * _CALIBRATION_BINS, _CALIBRATION_BINS - 1).astype(np.intp)
    return float(np.abs(np.bincount(bins, scores - truth)).sum() / len(scores))


def proportion(count: int, total: int) -> Estimate:
    """With Wilson's interval, since resampling claims certainty at 0% and 100%."""
    if not total:
        return UNDEFINED
    low, high = binomtest(count, total).proportion_ci(method="wilson")
    return Estimate(count / total, float(low), float(high))


def defined_mean(values: ArrayLike) -> float:
    defined = np.asarray(values)[np.isfinite(values)]
    return float(defined.sum() / len(defined)) if len(defined) else np.nan


def _outcomes(truth: ArrayLike, *predictions: ArrayLike) -> list[NDArray[np.int8]]:
    """For each prediction, [rows, labels] of what happened; 0 where nothing counts."""
    arrays = [np.asarray(array) for array in (truth, *predictions)]
    if arrays[0].ndim == 1:
        classes = np.unique(np.concatenate(arrays))
        arrays = [array[:, None] == classes for array in arrays]
    true, *predicted = (array.astype(np.float32) for array in arrays)
    yes, no = true >= 0.5, true < 0.5
    return [
        np.select([yes & said, no & said, yes], [_RIGHT, _FALSE_ALARM, _MISS]).astype(np.int8)
        for said in (array >= 0.5 for array in predicted)
    ]


def _estimate(
    outcomes: NDArray[np.int8], choose: Callable[[Floats, Floats, Floats], Any]
) -> list[Estimate]:
    """Intervals for what `choose` makes of every label's precision, recall and F1."""

    def figures(tallies: Floats) -> Floats:
        right, alarms, misses = tallies
        f1 = 2 * right / (2 * right + alarms + misses)
        return np.asarray(choose(right / (right + alarms), right / (right + misses), f1))

    def prepare(distinct: NDArray[np.int8]) -> Callable[[Floats], Floats]:
        kinds = np.array([distinct == kind for kind in _KINDS], float)
        return lambda counts: figures(counts @ kinds)

    # Resampling cannot draw a kind of row that never occurred, and then claims certainty.
    seen = np.array([(outcomes == kind).sum(0) for kind in _KINDS], float)
    unseen = _UNSEEN_ROWS * ((seen == 0) & seen.any(0))
    with np.errstate(invalid="ignore"):
        lows, highs = (
            figures(seen + unseen * kinds) for kinds in ([[0], [1], [1]], [[1], [0], [0]])
        )
    return [
        Estimate(each.value, min(each.value, float(low)), max(each.value, float(high)))
        if each.low == each.high
        else each
        for each, low, high in zip(bootstrap(outcomes, prepare), lows, highs, strict=True)
    ]
