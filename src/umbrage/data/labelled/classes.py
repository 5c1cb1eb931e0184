"""Columns whose cells name classes: words, several of them, or `parent/child` paths."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, reduce

import numpy as np

from umbrage.data.labelled import words
from umbrage.data.labelled.cells import split_cells
from umbrage.data.labelled.words import fold, listed
from umbrage.errors import UmbrageError
from umbrage.labels import ROOT, LabelTree, Scores

MOST_LABELS = 200
Paths = frozenset[str]


@dataclass(frozen=True)
class Classes:
    column: str
    rows: list[Paths | None]
    """Each row's labels: none for a fine row, and None for a row that is not labelled."""
    fine_name: str | None

    @cached_property
    def _holding(self) -> dict[Paths, set[str]]:
        """For each distinct row, its labels and their parents."""
        return {
            row: {path.rsplit("/", up)[0] for path in row for up in range(path.count("/") + 1)}
            for row in set(self.rows)
            if row is not None
        }

    def targets(self) -> dict[str, Scores]:
        names = sorted({name for holding in self._holding.values() for name in holding})

        def target(row: Paths | None, name: str) -> float:
            if row is None:
                return np.nan
            # A bare parent leaves open which of its kinds the row is.
            bare = (path for path in row if not any(o.startswith(f"{path}/") for o in row))
            if any(name.startswith(f"{path}/") for path in bare):
                return np.nan
            return name in self._holding[row]

        distinct = {row: [target(row, name) for name in names] for row in set(self.rows)}
        matrix = np.array([distinct[row] for row in self.rows], dtype=np.float32)
        return dict(zip(names, matrix.T, strict=True))

    def exclusive(self) -> list[str]:
        """The parents under which no row has two labels."""
        most: Counter[str] = Counter()
        for holding in self._holding.values():
            most |= Counter(name.rpartition("/")[0] for name in holding)
        return sorted(parent for parent, count in most.items() if count == 1)


def read_classes(
    column: str,
    cells: Sequence[str],
    lines: Sequence[int],
    negative: set[str],
    models: Sequence[LabelTree],
    notes: list[str],
) -> Classes:
    left_open = words.UNDECIDED - negative
    paths = {
        cell: [
            path
            for path in (_steps(label, negative) for label in labels or [""])
            if fold("/".join(path)) not in left_open
        ]
        for cell, labels in split_cells(cells).items()
    }
    spelling: dict[str, str] = {}
    for step in sorted({step for each in paths.values() for path in each for step in path}):
        spelling.setdefault(fold(step), step)
    if len(spelling) > MOST_LABELS:
        raise UmbrageError(
            f"The column '{column}' has {len(spelling):,} different values, and the limit is "
            f"{MOST_LABELS} labels.\nName the column that holds your labels with --label-column."
        )
    tops = {fold(path[0]) for each in paths.values() for path in each}
    fine = (tops & negative) or words.fine_classes(tops, column) or _left_over(tops, models)
    if not tops & negative:
        _refuse_stray_answer(column, cells, lines, tops)
    fine_names = sorted(spelling[value] for value in fine)
    if fine and fine_names != [""]:
        notes.append(f"In '{column}', fine is {listed(fine_names)}.")
    rows = {
        cell: frozenset(
            "/".join(spelling[fold(step)] for step in path)
            for path in each
            if fold(path[0]) not in fine
        )
        for cell, each in paths.items()
        if each
    }
    usable = (name for name in fine_names if name.strip("[]-") and "/" not in name)
    fine_name = next(usable, "fine") if fine else None
    return Classes(column, [rows.get(cell) for cell in cells], fine_name)


def nest(columns: Sequence[Classes]) -> Classes:
    """A column that only divides the classes before it gives their kinds; any other adds labels."""
    return reduce(_join, columns)


def _join(outer: Classes, inner: Classes) -> Classes:
    pairs = set(zip(outer.rows, inner.rows, strict=True))
    links = {(kind, parents) for parents, kinds in pairs for kind in kinds or ()}
    divides = (
        len(links) == len({kind for kind, _ in links})
        and all(parents and len(parents) == 1 for _, parents in links)
        and not any(kind in (parents or ()) for kind, _ in links for parents, _ in pairs)
    )

    def join(first: Paths | None, second: Paths | None) -> Paths | None:
        if first is None or second is None:
            return second if first is None else first
        if divides and second:
            return frozenset(f"{parent}/{kind}" for parent in first for kind in second)
        return first | second

    joined = {pair: join(*pair) for pair in pairs}
    rows = [joined[pair] for pair in zip(outer.rows, inner.rows, strict=True)]
    return Classes(outer.column, rows, outer.fine_name or inner.fine_name)


def _steps(label: str, negative: set[str]) -> list[str]:
    parts = [label] if fold(label) in negative else label.split("/")
    steps = [" ".join(part.lower().split()) for part in parts if fold(part)]
    # 2 and 2.0 are one code.
    return [fold(step) if fold(step).isdigit() else step for step in steps] or [ROOT]


def _left_over(classes: set[str], models: Sequence[LabelTree]) -> set[str]:
    """A model that was trained on these classes remembers which of them is fine."""
    for model in models:
        rest = classes - {fold(name) for name in model.thresholded}
        if model.negative is not None and fold(model.negative) in rest:
            return {fold(model.negative)}
        if len(rest) == 1 and len(classes) == len(model.thresholded) + 1:
            return rest
    return set()


def _refuse_stray_answer(
    column: str, cells: Sequence[str], lines: Sequence[int], classes: set[str]
) -> None:
    """Among yeses and noes, another word is more likely a slip than a class."""
    strays = {value for value in classes - words.YES - words.NO if not value.lstrip("-").isdigit()}
    if classes & words.YES and classes & words.NO:
        for cell, line in zip(cells, lines, strict=True):
            if fold(cell) in strays:
                raise UmbrageError(
                    f"The column '{column}' holds yes and no, but line {line} has {listed([cell])}."
                    "\nCorrect or empty that cell. If it is a class of its own, name the class "
                    'that means "fine" with --negative VALUE.'
                )
