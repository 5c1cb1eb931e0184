"""Turn the cells of label columns into a label tree and its targets."""

import re
from collections.abc import Collection, Mapping, Sequence

import numpy as np

from umbrage.data.labelled import words
from umbrage.data.labelled.classes import Classes, nest, read_classes
from umbrage.data.labelled.words import fold, listed
from umbrage.errors import UmbrageError
from umbrage.labels import ROOT, LabelTree, Scores

# A scan writes `umbrage_<label>` beside columns with these names.
_TAKEN = ("flagged", "labels", "status", "policy")
_HINT = re.compile(r"\s*\(.*\)\s*$|\s*\?\s*$")


def is_yes_or_no(cells: Collection[str]) -> bool:
    values = {fold(cell) for cell in set(cells)} - words.UNDECIDED
    return all(words.chance(value) is not None for value in values)


def read_columns(
    columns: Mapping[str, Sequence[str]],
    lines: Sequence[int],
    negative: Sequence[str],
    models: Sequence[LabelTree],
    notes: list[str],
) -> tuple[LabelTree, Scores]:
    """Targets are [rows, labels], with NaN for "not labelled"."""
    fine = {fold(value) for value in negative}
    targets: dict[str, Scores] = {}
    answers = {name: cells for name, cells in columns.items() if is_yes_or_no(cells)}
    classes = [
        read_classes(name, cells, lines, fine, models, notes)
        for name, cells in columns.items()
        if name not in answers
    ]
    exclusive: list[str] = []
    fine_class = None
    if classes:
        merged = nest(classes)
        _check_fine(merged, models, has_answers=bool(answers))
        targets, exclusive = merged.targets(), merged.exclusive()
        tops = [name for name in targets if "/" not in name]
        if answers or len(tops) < 2:
            exclusive = [parent for parent in exclusive if parent != ROOT]
        elif ROOT in exclusive and merged.fine_name:
            fine_class = merged.fine_name
            targets = {fine_class: 1 - np.sum([targets[name] for name in tops], 0), **targets}
    for column, cells in answers.items():
        name, values = _read_answers(column, cells, fine, models, notes)
        targets[name] = np.fmax(targets.get(name, values), values)
    _imply_parents(targets)
    names = sorted(targets, key=lambda name: name.count("/"))
    tree = LabelTree(
        names=tuple(map(_untaken, names)),
        exclusive=tuple(map(_untaken, exclusive)),
        negative=fine_class,
    )
    return tree, np.column_stack([targets[name] for name in names]).astype(np.float32)


def _read_answers(
    column: str, cells: Sequence[str], fine: set[str], models: Sequence[LabelTree], notes: list[str]
) -> tuple[str, Scores]:
    """A yes/no column is one label, named after it."""
    steps = (step.strip() for step in _HINT.sub("", column).lower().split("/"))
    name = "/".join(filter(None, steps)) or "label"
    if fine & (words.YES | words.NO):
        yes_is_fine = bool(fine & words.YES)
    else:
        negated = any(f"not_{name}" in model.names for model in models)
        yes_is_fine = negated or bool(words.fine_classes([words.meaning(name)], ""))
    chances = {cell: words.chance(fold(cell)) for cell in set(cells)}
    chances |= {cell: float(yes_is_fine) for cell in chances if fold(cell) in fine}
    values = np.array([chances[cell] for cell in cells], dtype=np.float32)
    if not yes_is_fine:
        return name, values
    notes.append(f"A yes in '{column}' is read as fine, and a no as 'not_{name}'.")
    return f"not_{name}", 1 - values


def _check_fine(classes: Classes, models: Sequence[LabelTree], *, has_answers: bool) -> None:
    found = sorted({path.partition("/")[0] for row in classes.rows for path in row or ()})
    if not found and not has_answers:
        raise UmbrageError(
            f"Every labelled row of '{classes.column}' is '{classes.fine_name}': "
            "there is only one class.\nLabel some comments that are not fine, too."
        )
    nothing_is_fine = any(ROOT in model.exclusive and not model.negative for model in models)
    if classes.fine_name or has_answers or nothing_is_fine:
        return
    if len(found) == 1:
        raise UmbrageError(
            f"Every labelled row of '{classes.column}' is '{found[0]}': there is only one class.\n"
            'Label some fine comments too. If an empty cell means "fine", add --negative "".'
        )
    raise UmbrageError(
        f"It is not clear which class of '{classes.column}' means \"fine\": {listed(found)}.\n"
        'Name it with --negative VALUE. If an empty cell means "fine", use --negative "".'
    )


def _imply_parents(targets: dict[str, Scores]) -> None:
    """Columns named `parent/child` need no column for the parent."""
    for depth in range(max(name.count("/") for name in targets), 0, -1):
        level = [name for name in targets if name.count("/") == depth]
        for parent in dict.fromkeys(name.rpartition("/")[0] for name in level):
            children = np.array([targets[name] for name in level if name.startswith(f"{parent}/")])
            stated = targets.get(parent, children.max(axis=0))
            targets[parent] = np.where((children == 1).any(axis=0), np.float32(1), stated)


def _untaken(name: str) -> str:
    return f"own_{name}" if name.partition("/")[0] in _TAKEN else name
