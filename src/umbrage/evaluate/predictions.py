"""A model's answers on many texts, as arrays with a column for each of its labels."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from umbrage.bundle import BUNDLED
from umbrage.detect import Detector
from umbrage.detect.decision import Decision
from umbrage.labels import LabelTree, Scores


@dataclass(frozen=True)
class Predictions:
    tree: LabelTree
    thresholds: Mapping[str, float]
    scores: Scores
    given: NDArray[np.bool_]
    """The labels in each verdict."""
    unsupported: int = 0
    """How many texts seemed to be in a language that the model does not know."""


def model_name(detector: Detector) -> str:
    return "bundled" if detector.model.path == BUNDLED else detector.model.path.resolve().name


def predict(detector: Detector, texts: Sequence[str], language: str | None = None) -> Predictions:
    """The very verdicts that `check` and `scan` give."""
    tree = detector.tree
    scores = np.zeros((len(texts), len(tree.names)), dtype=np.float32)
    labels, unsupported = [], 0
    for row, verdict in enumerate(detector.check_many(texts, language)):
        scores[row] = [verdict.scores[name] for name in tree.names]
        labels.append(verdict.labels)
        unsupported += verdict.status == "unsupported_language"
    return Predictions(tree, detector.thresholds, scores, _marked(tree, labels), unsupported)


def predicted_labels(
    tree: LabelTree, thresholds: Mapping[str, float], scores: Scores
) -> NDArray[np.bool_]:
    """[rows, labels]: what a detector with these thresholds would say of these scores."""
    decision = Decision(tree, thresholds)
    rows = (dict(zip(tree.names, row.tolist(), strict=True)) for row in scores)
    return _marked(tree, map(decision.labels, rows))


def _marked(tree: LabelTree, verdicts: Iterable[list[str]]) -> NDArray[np.bool_]:
    """A path marks each step on it, and no label at all marks the class that means "fine"."""
    steps = np.array([[f"{a}/".startswith(f"{b}/") for b in tree.names] for a in tree.names])
    steps_of = dict(zip(tree.names, steps, strict=True))
    rows = []
    for labels in verdicts:
        row = np.zeros(len(tree.names), dtype=bool)
        for label in labels or [tree.negative or ""]:
            row |= steps_of.get(label, False)
        rows.append(row)
    return np.array(rows, dtype=bool).reshape(-1, len(tree.names))
