"""The figures of one model on one set of rows."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from sklearn.metrics import confusion_matrix

from umbrage.evaluate import metrics
from umbrage.evaluate.bootstrap import Estimate
from umbrage.evaluate.sheet import Question, Sheet

_LISTED_LABELS = 3


@dataclass(frozen=True)
class ClassResult:
    name: str
    model_labels: tuple[str, ...]
    threshold: float | None
    support: int
    """How many rows truly have the class."""
    missed: int
    false_alarms: int
    precision: Estimate
    recall: Estimate
    f1: Estimate
    auc: Estimate
    calibration_error: float

    @property
    def title(self) -> str:
        """With the model's labels for it, where they have other names."""
        if self.model_labels in ((), (self.name,)):
            return self.name
        several = len(self.model_labels) > _LISTED_LABELS
        labels = (
            f"any of {len(self.model_labels)} labels" if several else ", ".join(self.model_labels)
        )
        return f"{self.name} ({labels})"

    @classmethod
    def measure(cls, question: Question) -> Self:
        truth, scores, said = question.labelled()
        ((precision, recall, f1),) = metrics.precision_recall_f1(
            question.truth[:, None], question.said[:, None]
        )
        scored = len(truth) > 0 and scores.any()
        return cls(
            question.name,
            question.model_labels,
            question.threshold,
            support=int(truth.sum()),
            missed=int((truth & ~said).sum()),
            false_alarms=int((said & ~truth).sum()),
            precision=precision,
            recall=recall,
            f1=f1,
            auc=metrics.auc(truth, scores) if scored else metrics.UNDEFINED,
            calibration_error=metrics.calibration_error(truth, scores) if scored else np.nan,
        )


@dataclass(frozen=True)
class Confusion:
    classes: list[str]
    counts: list[list[int]]
    """[true class][predicted class]."""

    @classmethod
    def count(cls, sheet: Sheet) -> Self:
        """Where a row may have several labels, the classes are "fine" and "any label"."""
        if sheet.one_class:
            names = [question.name for question in sheet.averaged]
            truth, said = sheet.truth.argmax(axis=1), sheet.said.argmax(axis=1)
        else:
            names = [sheet.fine.name, "any label"]
            truth, said = sheet.fine.truth == 0, ~sheet.fine.said
        known = ~np.isnan(sheet.fine.truth)
        if not known.any():
            return cls(names, [[0] * len(names) for _ in names])
        counts = confusion_matrix(truth[known], said[known], labels=range(len(names)))
        return cls(names, counts.tolist())


@dataclass(frozen=True)
class Result:
    model: str
    macro_f1: Estimate
    accuracy: Estimate
    """The share of rows on which every top-level label is right."""
    auc: float
    """The mean over top-level labels, as is `calibration_error`."""
    calibration_error: float
    baseline_macro_f1: float
    """Of always giving the commonest answer."""
    baseline_accuracy: float
    classes: list[ClassResult]
    kinds: list[ClassResult]
    confusion: Confusion
    unsupported_language: int

    @classmethod
    def measure(cls, model: str, sheet: Sheet, unsupported: int) -> Self:
        truth = sheet.truth
        yes, no = (truth == 1).sum(axis=0), (truth == 0).sum(axis=0)
        commonest = np.arange(len(yes)) == yes.argmax() if sheet.one_class else yes > no
        majority = np.broadcast_to(commonest, truth.shape)
        classes = [ClassResult.measure(question) for question in sheet.averaged]
        labels = classes[-len(sheet.labels) :]
        return cls(
            model,
            macro_f1=metrics.macro_f1(truth, sheet.said),
            accuracy=metrics.accuracy(truth, sheet.said),
            auc=metrics.defined_mean([label.auc.value for label in labels]),
            calibration_error=metrics.defined_mean([label.calibration_error for label in labels]),
            baseline_macro_f1=metrics.macro_f1(truth, majority).value,
            baseline_accuracy=metrics.accuracy(truth, majority).value,
            classes=classes,
            kinds=[ClassResult.measure(question) for question in sheet.kinds],
            confusion=Confusion.count(sheet),
            unsupported_language=unsupported,
        )
