"""A model's answers beside the true ones, in the classes of the file."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from umbrage.evaluate.matching import Match, any_holds
from umbrage.evaluate.predictions import Predictions
from umbrage.labels import ROOT, LabelTree, Scores

FINE = "fine"


@dataclass(frozen=True)
class Question:
    """One class, as a yes or no about every row."""

    name: str
    model_labels: tuple[str, ...]
    threshold: float | None
    """None unless a single threshold decides."""
    truth: Scores
    """1 or 0, and NaN where the row is not labelled for it."""
    scores: Scores
    said: NDArray[np.bool_]

    def labelled(self) -> tuple[NDArray[np.bool_], Scores, NDArray[np.bool_]]:
        """The truth, scores and answers of the rows that are labelled for it."""
        known = ~np.isnan(self.truth)
        return self.truth[known] == 1, self.scores[known], self.said[known]


@dataclass(frozen=True)
class Sheet:
    labels: list[Question]
    kinds: list[Question]
    """Sub-labels, which are reported but not averaged."""
    fine: Question
    """That none of `labels` holds."""
    one_class: bool
    """Whether each row has exactly one class, with "fine" among them."""

    @classmethod
    def fill(
        cls,
        tree: LabelTree,
        targets: Scores,
        matches: Sequence[Match],
        predictions: Predictions,
        model: int = 0,
    ) -> Self:
        """`model` says which of the matched models made the predictions."""
        tops = [match for match in matches if not match.is_kind]
        ordered = [*tops, *(match for match in matches if match.is_kind)]
        truth = np.column_stack([match.truth(tree, targets) for match in ordered])
        columns = [predictions.tree.columns(match.labels[model]) for match in ordered]
        # The chances of rival classes add up; of other labels, the highest speaks.
        join = np.sum if ROOT in predictions.tree.exclusive else np.max
        scores = np.column_stack([join(predictions.scores[:, at], 1, initial=0) for at in columns])
        said = np.column_stack([predictions.given[:, at].any(axis=1) for at in columns])
        top = slice(len(tops))
        one_class = len(tops) == 1 or ROOT in tree.exclusive
        if one_class:
            likeliest = np.where(said[:, top], scores[:, top], -1).argmax(axis=1)
            said[:, top] &= likeliest[:, None] == np.arange(len(tops))
        questions = [
            Question(
                match.name,
                match.labels[model],
                _threshold(match.labels[model], predictions),
                truth[:, at],
                scores[:, at].clip(0, 1),
                said[:, at],
            )
            for at, match in enumerate(ordered)
        ]
        fine = Question(
            tree.negative or ("no label" if FINE in tree.names else FINE),
            (),
            None,
            1 - any_holds(truth[:, top]),
            1 - join(scores[:, top], 1).clip(0, 1),
            said[:, top].sum(axis=1) == 0,
        )
        return cls(questions[top], questions[top.stop :], fine, one_class)

    @property
    def averaged(self) -> list[Question]:
        """The classes behind macro-F1."""
        return [self.fine, *self.labels] if self.one_class else self.labels

    @property
    def truth(self) -> Scores:
        return np.column_stack([question.truth for question in self.averaged])

    @property
    def said(self) -> NDArray[np.bool_]:
        return np.column_stack([question.said for question in self.averaged])


def _threshold(labels: tuple[str, ...], predictions: Predictions) -> float | None:
    return predictions.thresholds.get(labels[0]) if len(labels) == 1 else None
