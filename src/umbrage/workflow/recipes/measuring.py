"""A measure's view of scores and labels: which labels it judges, and what was said of each."""

from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

from umbrage.evaluate.bootstrap import Floats
from umbrage.evaluate.thresholds import DEFAULT_THRESHOLD
from umbrage.labels import LabelTree, Scores
from umbrage.recipe.measure import Measure


class Level:
    """The labels at one depth of the tree. Its arrays are [rows, labels]."""

    def __init__(self, measure: Measure, tree: LabelTree) -> None:
        self.labels = [name for name in tree.names if name.count("/") + 1 == measure.depth]
        self.one_class = all(map(tree.is_exclusive, self.labels))
        self._columns = tree.columns(self.labels)
        self._fine = np.array([label == tree.negative for label in self.labels])
        self._counts_no = measure.metric == "macro_f1"

    def truth(self, targets: Scores) -> Scores:
        """NaN where a row is not judged, as a harmless post is not for its kind of sexism."""
        truth = targets[:, self._columns]
        truth = np.where(np.isnan(truth), truth, truth >= 0.5)
        if self.one_class:
            truth[np.nansum(truth, axis=1) != 1] = np.nan
        return truth

    def decide(self, scores: Scores, thresholds: Mapping[str, float]) -> NDArray[np.bool_]:
        scores = scores[:, self._columns]
        over = scores >= [thresholds.get(label, DEFAULT_THRESHOLD) for label in self.labels]
        if not self.one_class:
            return np.asarray(over)
        if self._fine.any():
            # As in a verdict, a text is fine unless some other class reaches its threshold.
            scores = np.where(self._fine, 0, np.where(over, scores, -1))
        return np.asarray(scores.argmax(1)[:, None] == np.arange(len(self.labels)))

    def classes(self, answers: Scores | NDArray[np.bool_]) -> Scores:
        """The classes whose F1 is averaged: with or without each label's "no"."""
        yes = answers.astype(np.float32)
        if self.one_class:
            return yes if self._counts_no else yes[:, ~self._fine]
        return np.hstack([yes, 1 - yes]) if self._counts_no else yes


def outcomes(truth: Scores, said: Scores) -> Scores:
    """[rows, classes, 2]: a right yes, and a mistake of either kind. These add up over rows."""
    return np.stack([truth + said == 2, truth + said == 1], axis=-1).astype(np.float32)


def mean_f1(counts: Scores) -> Floats:
    """From [..., classes, 2] of summed `outcomes`, over the classes that occur."""
    twice_right, total = 2 * counts[..., 0], 2 * counts[..., 0] + counts[..., 1]
    f1 = twice_right / np.maximum(total, 1)
    return np.asarray(f1.sum(-1) / np.maximum((total > 0).sum(-1), 1))
