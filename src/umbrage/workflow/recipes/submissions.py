"""The files that the shared tasks take. A format makes rows of ids, labels and what was said."""

import csv
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from umbrage.data.corpora.shared_tasks import EDOS_LABELS, EDOS_NONE, LTEDI_LABELS, LTEDI_NONE
from umbrage.data.examples import Example, Split, in_split, stack_targets
from umbrage.recipe.schema import Recipe
from umbrage.tables import escape_formula
from umbrage.workflow.recipes.measuring import Level
from umbrage.workflow.recipes.trial import Answers

Format = Callable[[list[str], list[str], NDArray[np.bool_]], list[Sequence[object]]]


def _one_class(header: tuple[str, str], words: dict[str, str], none: str) -> Format:
    def rows(ids: list[str], labels: list[str], said: NDArray[np.bool_]) -> list[Sequence[object]]:
        named = [words.get(label.rpartition("/")[2], none) for label in labels]
        classes = (named[row.argmax()] if row.any() else none for row in said)
        return [header, *zip(map(escape_formula, ids), classes, strict=True)]

    return rows


FORMATS: dict[str, Format] = {
    "edos": _one_class(("rewire_id", "label_pred"), EDOS_LABELS, EDOS_NONE),
    "ltedi": _one_class(("id", "label"), LTEDI_LABELS, LTEDI_NONE),
    "flags": lambda _ids, _labels, said: said.astype(int).tolist(),
}


def write_submissions(
    folder: Path, recipe: Recipe, examples: Sequence[Example], answers: Answers
) -> None:
    """For the test split or, while there is none, for dev."""
    split: Split = "test" if in_split(examples, "test") else "dev"
    rows = in_split(examples, split)
    for measure in recipe.measures:
        if not measure.submission or not rows:
            continue
        level = Level(measure, recipe.task)
        targets = stack_targets(rows)
        # EDOS asks for the kind of sexism in sexist posts only.
        asked = np.isnan(targets).all(1) | ~np.isnan(level.truth(targets)).all(1)
        ids = [rows[at].id for at in np.flatnonzero(asked)]
        said = level.decide(answers.scores[split], answers.thresholds)[asked]
        path = folder / measure.submission.file
        folder.mkdir(exist_ok=True)
        with path.open("w", encoding="utf-8", newline="") as file:
            delimiter = "\t" if path.suffix == ".tsv" else ","
            writer = csv.writer(file, delimiter=delimiter, lineterminator="\n")
            writer.writerows(FORMATS[measure.submission.format](ids, level.labels, said))
