"""What lies behind the figures: curves, other thresholds, and the rows that went wrong."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from sklearn.metrics import precision_recall_curve

from umbrage.evaluate.sheet import Question, Sheet
from umbrage.evaluate.thresholds import flag_counts

_CURVE_POINTS = 200
_THRESHOLDS = (0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95)


@dataclass(frozen=True)
class Outcome:
    """What a threshold would do."""

    threshold: float
    caught: int
    false_alarms: int
    missed: int


@dataclass(frozen=True)
class Disagreement:
    """A row on which the model and the file differ about a label."""

    row: int
    label: str
    score: float
    labelled: bool
    """Whether the file gives the row this label."""


def curve(question: Question) -> list[tuple[float, float]]:
    """(recall, precision) as the threshold moves."""
    truth, scores, _ = question.labelled()
    if not truth.any():
        return []
    precision, recall, _ = precision_recall_curve(truth, scores, drop_intermediate=True)
    # The last point stands for flagging nothing.
    shown = np.unique(np.linspace(0, len(recall) - 2, _CURVE_POINTS).astype(int))
    return list(zip(recall[shown].tolist(), precision[shown].tolist(), strict=True))


def outcomes(question: Question) -> list[Outcome]:
    """At round thresholds, and at the model's own."""
    truth, scores, _ = question.labelled()
    thresholds = sorted({*_THRESHOLDS, question.threshold or _THRESHOLDS[0]})
    counts = flag_counts(scores, truth, np.array(thresholds))
    return [
        Outcome(threshold, int(right), int(wrong), int(truth.sum() - right))
        for threshold, right, wrong in zip(thresholds, *counts, strict=True)
    ]


def mistakes(sheet: Sheet) -> list[Disagreement]:
    """The surest first."""
    found = [
        Disagreement(row, question.name, float(question.scores[row]), not question.said[row])
        for question in sheet.labels
        if question.model_labels
        for row in np.flatnonzero(question.truth == ~question.said).tolist()
    ]
    return sorted(found, key=lambda each: -abs(each.labelled - each.score))


def doubtful_labels(sheet: Sheet) -> list[Disagreement]:
    """Mistakes that score like the typical row of the other side, or beyond it."""
    typical = {}
    for question in sheet.labels:
        truth, scores, _ = question.labelled()
        if truth.any() and not truth.all():
            low, high = np.median(scores[~truth]), np.median(scores[truth])
            # A model that cannot tell the sides apart is no judge of labels.
            if high - low >= 0.25:
                typical[question.name] = (low, high)
    return [
        each
        for each in mistakes(sheet)
        if (sides := typical.get(each.label))
        and (each.score <= sides[0] if each.labelled else each.score >= sides[1])
    ]


def conflicts(sheet: Sheet, texts: Sequence[str]) -> list[list[int]]:
    """Sets of rows with one text and labels that contradict each other."""
    rows = defaultdict(list)
    for row, text in enumerate(texts):
        rows[" ".join(text.casefold().split())].append(row)
    truth = sheet.truth
    return [
        same
        for same in rows.values()
        if len(same) > 1 and ((truth[same] == 1).any(0) & (truth[same] == 0).any(0)).any()
    ]
