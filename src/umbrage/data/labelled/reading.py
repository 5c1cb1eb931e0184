"""Read a labelled file."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TypedDict

import numpy as np

from umbrage.data.examples import Example
from umbrage.data.labelled.columns import read_columns
from umbrage.data.labelled.finding import find_label_columns, read_splits
from umbrage.data.labelled.words import UNDECIDED, fold, listed
from umbrage.errors import UmbrageError
from umbrage.labels import LabelTree
from umbrage.tables import Hints, open_table

_SPLIT_NAMES = ("split", "set", "subset", "partition", "fold", "dataset", "data_split")


@dataclass(frozen=True)
class Labelled:
    name: str
    tree: LabelTree
    examples: list[Example]
    """The rows that have both a text and a label."""
    rows: list[int]
    """Each example's line in the file."""
    groups: list[str] | None
    has_split: bool
    text_column: str
    label_columns: list[str]
    unlabelled: int
    """How many rows were left out for having no label..."""
    empty: int
    """...and how many for having no text."""
    notes: list[str]
    """How the file was read, for its owner to check."""


class Reading(TypedDict, total=False):
    """The keywords of `read_labelled` that the commands pass on."""

    text_column: str | None
    negative: str | Sequence[str]
    split_column: str | None
    hints: Hints | None


def read_labelled(
    path: str | os.PathLike[str],
    label_columns: str | Sequence[str] = (),
    *,
    text_column: str | None = None,
    negative: str | Sequence[str] = (),
    split_column: str | None = None,
    group_column: str | None = None,
    hints: Hints | None = None,
    models: Sequence[LabelTree] = (),
) -> Labelled:
    """`negative` names what means "fine". The labels of `models` settle what is unclear."""
    label_columns, negative = _several(label_columns), _several(negative)
    expected = [text_column, split_column, group_column, *label_columns]
    with open_table(Path(path), expect=expected, hints=hints) as table:
        chosen = [table.column(name) for name in label_columns]
        text = table.text_column(text_column)
        if text.name in (column.name for column in chosen):
            raise UmbrageError(
                f"'{text.name}' cannot hold both the text and the labels of {table.name}.\n"
                "Name each with --text-column and --label-column."
            )
        split = table.column(split_column) if split_column else table.find(*_SPLIT_NAMES)
        group = table.column(group_column) if group_column else None
        others = chosen or [table.column(name) for name in table.columns if name != text.name]
        wanted = {column.name: column for column in (text, split, group, *others) if column}
        cells: dict[str, list[str]] = {name: [] for name in wanted}
        lines = []
        for row in table:
            lines.append(row.line)
            for name, column in wanted.items():
                cells[name].append(column.text(row))
        file, notes = table.name, list(table.notes)
    if not lines:
        raise UmbrageError(f"{file} has no rows.\nName a file of comments and their labels.")

    splits = None
    if split:
        certain = split_column is not None or fold(split.name) == "split"
        splits = read_splits(split.name, cells[split.name], lines, certain=certain)
    columns = {column.name: cells[column.name] for column in others}
    if not chosen:
        columns = {name: columns[name] for name in find_label_columns(file, columns, models)}
        notes.append(f"The labels are read from {listed(columns)}; --label-column names others.")
    _check_values(file, columns, negative)
    tree, targets = read_columns(columns, lines, negative, models, notes)

    texts = cells[text.name]
    labelled = np.flatnonzero(~np.isnan(targets).all(axis=1)).tolist()
    kept = [at for at in labelled if texts[at].strip()]
    if not kept:
        raise UmbrageError(
            f"No labelled row of {file} has a text in '{text.name}'.\n"
            "Name the column of comments with --text-column."
        )
    return Labelled(
        name=file,
        tree=tree,
        examples=[
            Example(texts[at], targets[at], splits[at] if splits else "train") for at in kept
        ],
        rows=[lines[at] for at in kept],
        groups=[cells[group.name][at].strip() for at in kept] if group else None,
        has_split=splits is not None,
        text_column=text.name,
        label_columns=list(columns),
        unlabelled=len(lines) - len(labelled),
        empty=len(labelled) - len(kept),
        notes=notes,
    )


def _several(values: str | Sequence[str]) -> list[str]:
    return [values] if isinstance(values, str) else list(values)


def _check_values(file: str, columns: dict[str, list[str]], negative: list[str]) -> None:
    values = {fold(cell) for cells in columns.values() for cell in set(cells)}
    if values <= UNDECIDED:
        raise UmbrageError(
            f"No row of {file} is labelled in {listed(columns)}.\n"
            "Fill in some cells, or name another column with --label-column."
        )
    for value in negative:
        if not any(fold(value) == each.partition("/")[0] or fold(value) == each for each in values):
            raise UmbrageError(
                f"--negative {listed([value])} is not a value of {listed(columns)}.\n"
                f"Use one of {listed(sorted(values - UNDECIDED))}."
            )
