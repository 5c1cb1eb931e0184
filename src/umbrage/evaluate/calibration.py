"""Fit a model's thresholds to the classes of a labelled file."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit, logit

from umbrage.evaluate.goals import Goal, Unsupported
from umbrage.evaluate.matching import Match
from umbrage.evaluate.predictions import Predictions, predicted_labels
from umbrage.evaluate.result import ClassResult
from umbrage.evaluate.sheet import Sheet
from umbrage.labels import LabelTree, Scores

Thresholds = Mapping[str, float]
_EDGE = 1e-6
_ATTEMPTS = 3


@dataclass(frozen=True)
class Change:
    """What calibrating did to one class."""

    before: ClassResult
    after: ClassResult
    problem: str | None
    """Why the goal was not reached, if it was not."""


class Calibrator:
    def __init__(
        self,
        file: LabelTree,
        targets: Scores,
        matches: Sequence[Match],
        model: LabelTree,
        thresholds: Thresholds,
    ) -> None:
        self._file, self._targets = file, targets
        self._matches = [match for match in matches if not match.is_kind]
        self._model, self._old = model, thresholds

    def fit(
        self, goal: Goal, score: Callable[[Sequence[Thresholds]], Scores]
    ) -> tuple[dict[str, float], list[Change]]:
        """`score` gives the rows' scores, with early exits set for the thresholds that it gets."""
        scores = score(())
        before = self._measure(self._old, scores)
        # New thresholds move the early exits, and so a few scores: the goal is checked on those.
        for _ in range(_ATTEMPTS):
            thresholds, problems = self._choose(goal, scores)
            if len(problems) == len(self._matches):
                after, short = before, []
                break
            scores = score([thresholds])
            after = self._measure(thresholds, scores)
            short = [
                each.name
                for each in after
                if each.name not in problems
                and not goal.is_met(each.precision.value, each.recall.value)
            ]
            if not short:
                break
        problems |= dict.fromkeys(short, f"other labels keep it from reaching {goal}. Ask for less")
        changes = zip(before, after, strict=True)
        return thresholds, [Change(old, new, problems.get(old.name)) for old, new in changes]

    def _choose(self, goal: Goal, scores: Scores) -> tuple[dict[str, float], dict[str, str]]:
        fitted: dict[str, float] = {}
        problems = {}
        # A class with a label of its own comes before one that takes any flag.
        for match in sorted(self._matches, key=lambda match: len(match.labels[0])):
            labels = [name for name in match.labels[0] if name in self._old and name not in fitted]
            truth = match.truth(self._file, self._targets)
            known = ~np.isnan(truth)
            try:
                if not labels:
                    raise Unsupported("the model has no threshold for it. Choose one with --map")
                own = scores[known][:, self._model.columns(labels)]
                fitted |= self._move_together(labels, goal, own, truth[known] == 1)
            except Unsupported as problem:
                problems[match.name] = str(problem)
        # Left behind, a kind of hate would go on flagging what hate no longer does.
        for kind, parent in self._model.requires.items():
            if parent in fitted and kind not in fitted:
                fitted[kind] = fitted[parent]
        return {**self._old, **fitted}, problems

    def _move_together(
        self, labels: list[str], goal: Goal, scores: Scores, truth: NDArray[np.bool_]
    ) -> dict[str, float]:
        """Several labels for one class keep their distances, as logits, from the first of them."""
        lines = logit(np.clip([self._old[label] for label in labels], _EDGE, 1 - _EDGE))
        offsets = lines - lines[0]
        joint = expit((logit(scores.astype(float)) - offsets).max(axis=1))
        moved = expit(logit(goal.threshold(joint, truth)) + offsets)
        return dict(zip(labels, np.maximum(moved, _EDGE).round(7).tolist(), strict=True))

    def _measure(self, thresholds: Thresholds, scores: Scores) -> list[ClassResult]:
        given = predicted_labels(self._model, thresholds, scores)
        predictions = Predictions(self._model, thresholds, scores, given)
        sheet = Sheet.fill(self._file, self._targets, self._matches, predictions)
        return [ClassResult.measure(question) for question in sheet.labels]
