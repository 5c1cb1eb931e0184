"""How well a new model does on rows that it was not trained on."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from umbrage.bundle import ModelFolder
from umbrage.data.examples import Example, Split, in_split, stack_targets
from umbrage.data.labelled.words import meaning
from umbrage.detect import Detector
from umbrage.evaluate import evaluate_examples
from umbrage.evaluate.bootstrap import Estimate
from umbrage.evaluate.metrics import macro_f1
from umbrage.evaluate.result import Result
from umbrage.labels import ROOT


@dataclass(frozen=True)
class Comparison:
    """Macro-F1 on one question that both models answer: flag this row or not?"""

    own: Estimate
    bundled: Estimate


@dataclass(frozen=True)
class HeldOut:
    split: Split
    """`test`, or `dev` if there are no test rows."""
    rows: int
    result: Result
    comparison: Comparison | None

    def summary(self) -> list[str]:
        lines = [
            f"Macro-F1 on {self.rows:,} {self.split} rows: {_shown(self.result.macro_f1)}. "
            f"Always giving the commonest answer: {self.result.baseline_macro_f1:.2f}."
        ]
        if self.comparison:
            lines.append(
                f"On whether to flag a row: {_shown(self.comparison.own)}. "
                f"The bundled model: {_shown(self.comparison.bundled)}."
            )
        if self.split == "dev":
            lines.append("The same rows chose the thresholds, so these scores are a little high.")
        return [*lines, "Brackets give 95% intervals: the fewer the rows, the wider they are."]

    def table(self) -> list[tuple[str, ...]]:
        """With a header."""
        return [
            ("Class", "Rows", "Precision", "Recall", "F1"),
            *(
                (
                    each.name,
                    f"{each.support:,}",
                    *map(_shown, (each.precision, each.recall, each.f1)),
                )
                for each in (*self.result.classes, *self.result.kinds)
            ),
        ]


def measure(model: ModelFolder, examples: Sequence[Example], threads: int | None) -> HeldOut | None:
    """With the verdicts that `check` and `scan` will give. None if no row was held out."""
    split: Split = "test" if in_split(examples, "test") else "dev"
    rows = in_split(examples, split)
    if not rows:
        return None
    detector = Detector(model.path, threads)
    result = evaluate_examples(detector, detector.tree, rows)
    return HeldOut(split, len(rows), result, _compare(detector, rows))


def _compare(own: Detector, examples: Sequence[Example]) -> Comparison | None:
    tree = own.tree
    if ROOT in tree.exclusive and tree.negative is None:
        return None
    targets = stack_targets(examples)[:, tree.thresholded_columns]
    truth = np.asarray((targets >= 0.5).any(1))
    known = np.flatnonzero(truth | ~np.isnan(targets).any(1))
    if not known.size:
        return None
    texts = [examples[position].text for position in known.tolist()]
    bundled = Detector(threads=own.threads)
    # Where the bundled model has these very labels, it is judged on them alone.
    wanted = {meaning(label).replace(" ", "_") for label in tree.thresholded}
    if not wanted <= {*bundled.tree.names}:
        wanted = {*bundled.tree.thresholded} - {*bundled.tree.unflagged}
    ours = [bool(verdict.flagged) for verdict in own.check_many(texts)]
    theirs = [not wanted.isdisjoint(verdict.labels) for verdict in bundled.check_many(texts)]
    return Comparison(macro_f1(truth[known], ours), macro_f1(truth[known], theirs))


def _shown(estimate: Estimate) -> str:
    if np.isnan(estimate.value):
        return "n/a"
    return f"{estimate.value:.2f} ({estimate.low:.2f} to {estimate.high:.2f})"
