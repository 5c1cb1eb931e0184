"""Scores as they would be if half of all texts had the label, which is Perspective's scale."""

import math
from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

from umbrage.bundle.manifest import Balance
from umbrage.labels import LabelTree, Scores

# With too few rows to fit, the threshold is put at 0.8, where Perspective's callers start to act.
UNFITTED = Balance(slope=1, intercept=math.log(0.8 / 0.2))
_FEWEST_IN_A_CLASS = 20
_EDGE = 1e-6


def balanced_score(score: float, threshold: float, balance: Balance) -> float:
    distance = _logit(score) - _logit(threshold)
    return (1 + math.tanh((balance.slope * distance + balance.intercept) / 2)) / 2


def fit_balances(
    tree: LabelTree, thresholds: Mapping[str, float], scores: Scores, targets: Scores
) -> dict[str, Balance]:
    """From held-out rows, with a column for each label of the tree and NaN for "not labelled"."""
    balances = {}
    for label, column in zip(tree.thresholded, tree.thresholded_columns, strict=True):
        rows = ~np.isnan(targets[:, column])
        truth = targets[rows, column] >= 0.5
        if min(truth.sum(), (~truth).sum()) >= _FEWEST_IN_A_CLASS:
            logits = np.array([_logit(score) for score in scores[rows, column].tolist()])
            slope, intercept = _fit_line(logits - _logit(thresholds[label]), truth)
            if slope > 0:
                balances[label] = Balance(slope=slope, intercept=intercept)
    return balances


def _fit_line(distances: NDArray[np.float64], truth: NDArray[np.bool_]) -> list[float]:
    """Logistic regression by Newton's method, with the two classes weighted equally."""
    class_sizes = np.where(truth, truth.sum(), (~truth).sum())
    # Platt's softened targets keep the slope finite when the classes do not overlap.
    targets = np.where(truth, class_sizes + 1, 1) / (class_sizes + 2)
    inputs = np.stack([distances, np.ones_like(distances)], axis=1)
    line = np.zeros(2)
    for _ in range(25):
        chances = (1 + np.tanh(inputs @ line / 2)) / 2
        gradient = inputs.T @ ((targets - chances) / class_sizes)
        curvature = (inputs.T * chances * (1 - chances) / class_sizes) @ inputs
        line += np.linalg.lstsq(curvature, gradient)[0]
    return [round(float(value), 4) for value in line]


def _logit(chance: float) -> float:
    chance = min(max(chance, _EDGE), 1 - _EDGE)
    return math.log(chance / (1 - chance))
