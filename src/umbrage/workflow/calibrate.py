"""Make a copy of a model whose thresholds are fitted to a labelled file."""

import os
import shutil
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Unpack

import numpy as np

from umbrage.bundle import ModelFolder
from umbrage.bundle.folder import CARD
from umbrage.data.examples import stack_targets
from umbrage.data.labelled import Labelled, Reading, read_labelled
from umbrage.data.labelled.words import listed
from umbrage.detect import Detector
from umbrage.detect.language import LanguageGuard
from umbrage.detect.workers import map_in_order
from umbrage.errors import UmbrageError
from umbrage.evaluate.calibration import Calibrator, Change, Thresholds
from umbrage.evaluate.goals import Goal
from umbrage.evaluate.matching import LabelMap, flagging, match_labels
from umbrage.evaluate.plain import plain
from umbrage.evaluate.selection import count_rows, select_rows
from umbrage.files import whole_or_nothing
from umbrage.labels import Scores
from umbrage.runtime import load_scorer
from umbrage.text import Lexicon

_WIDE_MARGIN = 0.1


@dataclass(frozen=True)
class Calibration:
    model: Path
    """The new folder."""
    goal: str
    split: str
    rows: int
    thresholds: dict[str, float]
    classes: list[Change]
    notes: list[str]

    def as_dict(self) -> dict[str, Any]:
        return {**plain(self), "model": str(self.model), "thresholds": self.thresholds}


def calibrate(
    path: str | os.PathLike[str],
    output: str | os.PathLike[str],
    label_columns: str | Sequence[str] = (),
    *,
    detector: Detector | None = None,
    precision: float | None = None,
    recall: float | None = None,
    mapping: LabelMap | None = None,
    split: str | None = None,
    **reading: Unpack[Reading],
) -> Calibration:
    """By default, the bundled model for the best F1, on the dev rows of a file that has a split."""
    goal, folder = Goal(precision, recall), Path(output)
    if folder.exists() and (folder.is_file() or any(folder.iterdir())):
        raise UmbrageError(f"{folder} already exists.\nName a new folder with -o, or remove it.")
    detector = detector or Detector()
    model, tree, old = detector.model, detector.tree, detector.model.manifest.thresholds
    whole = read_labelled(path, label_columns, models=[tree], **reading)
    split, file = select_rows(whole, split, preferred=("dev", "train"))
    notes = list(file.notes)
    matches = match_labels(file.tree, [tree], mapping or {}, notes)

    def score(exits: Sequence[Thresholds]) -> Scores:
        texts = (example.text for example in file.examples)
        rows = map_in_order(load_scorer(model, exits).score_many, texts, detector.threads)
        # Rounded as a verdict's scores are.
        scores: Scores = np.stack(list(rows)).astype(float).round(6)
        return scores

    calibrator = Calibrator(file.tree, stack_targets(file.examples), matches, tree, old)
    thresholds, changes = calibrator.fit(goal, score)
    problems = [f"'{each.after.name}': {each.problem}." for each in changes if each.problem]
    if len(problems) == len(changes):
        cause = f"{file.name} cannot support thresholds for {goal}, so nothing was written."
        raise UmbrageError("\n".join([cause, *problems]))
    notes += [f"Not calibrated, {problem}" for problem in problems]
    notes += _cautions(goal, changes)
    if foreign := _count_foreign(model, file):
        notes.append(
            f"The fit includes {count_rows(foreign)} that the model marks as unsupported_language."
        )
    matched = {label for match in matches for label in match.labels[0]}
    if rest := [n for n in flagging(tree) if matched.isdisjoint(tree.lineage(n))]:
        notes.append(
            f"Other labels keep their thresholds, and still flag: {listed(rest, 4)}. "
            "--map YOURS=flagged moves them all."
        )
    _write(model, thresholds, folder, _preface(model, thresholds, goal, file))
    return Calibration(folder, str(goal), split, len(file.examples), thresholds, changes, notes)


def _count_foreign(model: ModelFolder, file: Labelled) -> int:
    lexicon = Lexicon.read(model.member_files(model.manifest.members[0].name).lexicon)
    guard = LanguageGuard(model.manifest.languages, lexicon)
    return sum(not guard.supports(example.text, None) for example in file.examples)


def _cautions(goal: Goal, changes: Sequence[Change]) -> list[str]:
    notes = ["These figures are from the rows that set the thresholds; new ones may do worse."]
    name, asked = ("precision", goal.precision) if goal.precision else ("recall", goal.recall)
    for each in changes:
        low = getattr(each.after, name).low
        if asked and not each.problem and low < asked - _WIDE_MARGIN:
            notes.append(
                f"With so few rows, the {name} of '{each.after.name}' could be as low as {low:.2f}."
            )
    return notes


def _preface(model: ModelFolder, thresholds: Thresholds, goal: Goal, file: Labelled) -> str:
    old = model.manifest.thresholds
    lines = [
        f"# {model.manifest.name}, calibrated",
        "",
        f"Thresholds were fitted for {goal} on {len(file.examples):,} labelled rows. The card of",
        "the original model follows, with the old thresholds and the figures that rest on them.",
        "",
        "| Label | Threshold | Was |",
        "|---|---|---|",
        *(f"| `{label}` | {thresholds[label]:.4g} | {old[label]:.4g} |" for label in old),
    ]
    return "\n".join(lines) + "\n\n"


def _write(model: ModelFolder, thresholds: Thresholds, output: Path, preface: str) -> None:
    output.parent.mkdir(parents=True, exist_ok=True)
    beside = [file.name for file in model.path.iterdir() if file.is_file()]
    with whole_or_nothing(output) as folder:
        for name in (*beside, *model.manifest.files):
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(model.path / name, folder / name)
        card = (folder / CARD).read_bytes() if CARD in beside else b""
        (folder / CARD).write_bytes(preface.encode() + card)
        ModelFolder.seal(folder, model.manifest.model_copy(update={"thresholds": thresholds}))
