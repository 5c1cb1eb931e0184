"""Measure one model, or two side by side, against a labelled file."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Unpack

from umbrage.bundle import BUNDLED
from umbrage.data.examples import Example, stack_targets
from umbrage.data.labelled import Labelled, Reading, read_labelled
from umbrage.data.labelled.words import listed
from umbrage.detect import Detector
from umbrage.evaluate.bootstrap import Estimate
from umbrage.evaluate.matching import LabelMap, match_labels
from umbrage.evaluate.metrics import macro_f1_gain
from umbrage.evaluate.plain import plain
from umbrage.evaluate.predictions import model_name, predict
from umbrage.evaluate.result import Result
from umbrage.evaluate.selection import count_rows, select_rows
from umbrage.evaluate.sheet import Sheet
from umbrage.labels import LabelTree

_FEW_ROWS = 20


@dataclass(frozen=True)
class Evaluation:
    file: Labelled
    """The rows that were used."""
    split: str
    results: list[Result]
    """Of the model, then of the one it is compared with."""
    sheets: list[Sheet]
    gain: Estimate | None
    """The first model's macro-F1 less the second's."""
    notes: list[str]

    @property
    def result(self) -> Result:
        return self.results[0]

    @property
    def conclusion(self) -> str:
        """Of the comparison."""
        if self.gain is None:
            return ""
        if not (self.gain.low > 0 or self.gain.high < 0):
            return "These rows do not show that either model is better."
        return f"{self.results[self.gain.high < 0].model} is better on these rows."

    def as_dict(self) -> dict[str, Any]:
        rows = {
            "file": self.file.name,
            "split": self.split,
            "rows": len(self.file.examples),
            "left_out": {"unlabelled": self.file.unlabelled, "empty": self.file.empty},
        }
        comparison = {"compared": self.results[-1], "macro_f1_gain": self.gain} if self.gain else {}
        return {**rows, **plain(self.result), **plain(comparison), "notes": self.notes}


def evaluate_file(
    path: str | os.PathLike[str],
    label_columns: str | Sequence[str] = (),
    *,
    detector: Detector | None = None,
    compare: Detector | None = None,
    mapping: LabelMap | None = None,
    split: str | None = None,
    language: str | None = None,
    **reading: Unpack[Reading],
) -> Evaluation:
    """By default, the bundled model on the file's test rows, or on all rows if it has no split."""
    detectors = [detector or Detector(), *([compare] if compare else [])]
    whole = read_labelled(path, label_columns, models=[each.tree for each in detectors], **reading)
    split, file = select_rows(whole, split, preferred=("test", "dev"))
    notes = list(file.notes)
    results, sheets = _measure(detectors, file.tree, file.examples, mapping or {}, language, notes)
    notes += _cautions(results)
    if split != "test" and any(each.model.path != BUNDLED for each in detectors):
        notes.append("If a model was trained or calibrated on these rows, its figures flatter it.")
    gain = macro_f1_gain(sheets[0].truth, sheets[0].said, sheets[1].said) if compare else None
    return Evaluation(file, split, results, sheets, gain, list(dict.fromkeys(notes)))


def evaluate_examples(detector: Detector, tree: LabelTree, examples: Sequence[Example]) -> Result:
    """`tree` names the examples' targets."""
    return _measure([detector], tree, examples, {}, None, [])[0][0]


def _measure(
    detectors: Sequence[Detector],
    tree: LabelTree,
    examples: Sequence[Example],
    mapping: LabelMap,
    language: str | None,
    notes: list[str],
) -> tuple[list[Result], list[Sheet]]:
    matches = match_labels(tree, [detector.tree for detector in detectors], mapping, notes)
    texts, targets = [example.text for example in examples], stack_targets(examples)
    names = [model_name(detector) for detector in detectors]
    if len(set(names)) < len(names):
        names = [
            f"{name} ({place})" for name, place in zip(names, ("first", "second"), strict=True)
        ]
    results, sheets = [], []
    for at, detector in enumerate(detectors):
        predictions = predict(detector, texts, language)
        sheets.append(Sheet.fill(tree, targets, matches, predictions, at))
        results.append(Result.measure(names[at], sheets[-1], predictions.unsupported))
    return results, sheets


def _cautions(results: Sequence[Result]) -> list[str]:
    notes = [
        f"{result.model} would mark {count_rows(result.unsupported_language)} as "
        "unsupported_language, not as checked. The figures include them, by their scores."
        for result in results
        if result.unsupported_language
    ]
    if rare := [each.name for each in results[0].classes if each.support < _FEW_ROWS]:
        notes.append(f"With under {_FEW_ROWS} rows, figures are rough for {listed(rare)}.")
    return notes
