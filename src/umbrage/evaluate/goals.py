"""What a threshold should achieve, and whether a set of labels can show that it does."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.stats import mannwhitneyu

from umbrage.errors import UmbrageError
from umbrage.evaluate.thresholds import best_f1_threshold, flag_counts
from umbrage.labels import Scores

FEWEST_ROWS = 10
_MOST_FALSE_ALARMS = 0.9


class Unsupported(Exception):
    """The rows cannot support the goal. The message says why, and what would."""


@dataclass(frozen=True)
class Goal:
    """A least precision, a least recall or, with neither, the best F1."""

    precision: float | None = None
    recall: float | None = None

    def __post_init__(self) -> None:
        if self.precision is not None and self.recall is not None:
            raise UmbrageError(
                "One threshold cannot be set for both precision and recall.\n"
                "Choose --precision or --recall, or neither for the best F1."
            )
        for name, share in vars(self).items():
            if share is not None and not 0 < share < 1:
                raise UmbrageError(
                    f"--{name} must be over 0 and under 1, since no sample can promise 100%; "
                    f"it is {share:g}.\nFor 90%, write --{name} 0.9."
                )

    def __str__(self) -> str:
        asked = [f"a {name} of {share:g}" for name, share in vars(self).items() if share]
        return asked[0] if asked else "the best F1"

    def is_met(self, precision: float, recall: float) -> bool:
        return (not self.precision or precision >= self.precision) and (
            not self.recall or recall >= self.recall
        )

    def threshold(self, scores: Scores, truth: NDArray[np.bool_]) -> float:
        _check_rows(scores, truth)
        if not (share := self.precision or self.recall):
            return best_f1_threshold(scores, truth)
        # With fewer rows, one mistake is more than the goal allows, so luck could meet it.
        needed = max(FEWEST_ROWS, math.ceil(round(1 / (1 - share), 6)))
        if truth.sum() < needed:
            raise Unsupported(
                f"it takes {needed:,} rows with the label to show {self}, and there are only "
                f"{truth.sum():,}. Label more, or ask for less"
            )
        # Halfway between neighbours, which leaves the most room for new scores.
        levels = np.unique(np.append(scores, 0)).astype(float)
        candidates = (levels[:-1] + levels[1:]) / 2
        right, wrong = flag_counts(scores, truth, candidates)
        precision = right / (right + wrong)
        if self.precision:
            enough = right + wrong >= needed
            meets, merit = enough & (precision >= share), right + precision / 2
            if not meets.any():
                best = math.floor(100 * precision[enough].max(initial=0)) / 100
                raise Unsupported(
                    f"no threshold that flags {needed:,} rows or more reaches {self}; the best is "
                    f"{best:g}. Ask for less, or train a model on these labels"
                )
        else:
            useful = wrong <= _MOST_FALSE_ALARMS * (~truth).sum()
            meets, merit = useful & (right / truth.sum() >= share), precision
            if not meets.any():
                raise Unsupported(
                    f"{self} would take flagging nearly every comment. "
                    "Ask for less, or train a model on these labels"
                )
        return float(candidates[np.where(meets, merit, -1).argmax()])


def _check_rows(scores: Scores, truth: NDArray[np.bool_]) -> None:
    if min(truth.sum(), (~truth).sum()) < FEWEST_ROWS:
        raise Unsupported(
            f"too few rows: {truth.sum():,} with the label and {(~truth).sum():,} without. "
            f"Label at least {FEWEST_ROWS} of each"
        )
    if not mannwhitneyu(scores[truth], scores[~truth], alternative="greater").pvalue < 0.05:
        raise Unsupported(
            "the model's scores follow these labels no better than chance. "
            "Check --negative and --map, or train a model on them"
        )
