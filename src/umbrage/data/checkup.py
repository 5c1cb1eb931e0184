"""Find what in a set of labelled rows will stop training, or hurt the model."""

from collections.abc import Iterator, Sequence

import numpy as np

from umbrage.data.examples import Example, in_split, stack_targets
from umbrage.data.splitting import duplicate_key
from umbrage.errors import UmbrageError
from umbrage.labels import ROOT, LabelTree

FEWEST_ROWS = 20
_FEWEST_OF_A_CLASS = 3
_ENOUGH_OF_A_CLASS = 30
_MOST_NAMED = 8


def require_learnable(examples: Sequence[Example], tree: LabelTree) -> None:
    """`examples` are the rows that training may draw on."""
    if len(examples) < FEWEST_ROWS:
        raise UmbrageError(
            f"Too few rows to train on: {len(examples)} have a text and a label, and at least "
            f"{FEWEST_ROWS} are needed.\nLabel more rows: a few hundred are a good start."
        )
    counts = _counts(examples, tree)
    for label in tree.thresholded:
        yes, no = counts[label]
        if not no or (not yes and ROOT not in tree.exclusive):
            rows = "every labelled row" if yes else "no row"
            raise UmbrageError(
                f"The label '{label}' has only one class: it holds for {rows} to train on.\n"
                "A model learns from rows with a label and rows without it. Add the other kind"
                + (", or leave this label out." if len(tree.thresholded) > 1 else ".")
            )
    if all(min(counts[label]) < _FEWEST_OF_A_CLASS for label in tree.thresholded):
        raise UmbrageError(
            f"Too few rows of each class to train on: no label has {_FEWEST_OF_A_CLASS} rows with "
            f"it and {_FEWEST_OF_A_CLASS} without.\nLabel more rows, or check --label-column."
        )


def rare_classes(examples: Sequence[Example], tree: LabelTree) -> Iterator[str]:
    counts = _counts(in_split(examples, "train"), tree)
    sizes = {f"'{label}'": yes for label, (yes, _) in counts.items()}
    if ROOT not in tree.exclusive:
        sizes |= {f"not '{label}'": counts[label][1] for label in tree.thresholded}
    rare = sorted((size, name) for name, size in sizes.items() if size < _ENOUGH_OF_A_CLASS)
    if rare:
        yield (
            f"Rare classes, with their training rows: "
            f"{listed([f'{name} ({size})' for size, name in rare])}. Under {_ENOUGH_OF_A_CLASS} "
            "rows, a class is learned and measured poorly. Label more, or merge it with another."
        )


def conflicting_duplicates(examples: Sequence[Example], rows: Sequence[int]) -> Iterator[str]:
    copies: dict[str, list[int]] = {}
    for position, example in enumerate(examples):
        copies.setdefault(duplicate_key(example.text), []).append(position)
    targets = stack_targets(examples)
    conflicts = [
        " and ".join(str(rows[position]) for position in same[:3])
        for same in copies.values()
        if len(same) > 1 and ((targets[same] >= 0.5).any(0) & (targets[same] < 0.5).any(0)).any()
    ]
    if conflicts:
        yield (
            f"Conflicting duplicates: {counted(len(conflicts), 'text')} with different labels in "
            f"different rows (rows {listed(conflicts, '; ')}). Decide which label is right."
        )


def leaks(positions: Sequence[int], rows: Sequence[int]) -> Iterator[str]:
    if positions:
        yield (
            f"Leak from train: {counted(len(positions), 'test or dev row')} with a text that is "
            f"also trained on (rows {listed([str(rows[at]) for at in positions])}). "
            "They would flatter the model, so they are left out of its thresholds and scores."
        )


def listed(items: Sequence[str], separator: str = ", ") -> str:
    more = [f"and {len(items) - _MOST_NAMED:,} more"] if len(items) > _MOST_NAMED else []
    return separator.join([*items[:_MOST_NAMED], *more])


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def _counts(examples: Sequence[Example], tree: LabelTree) -> dict[str, tuple[int, int]]:
    """For each label, the rows known to have it and the rows known not to."""
    targets = stack_targets(examples)
    yes, no = (np.sum(rows, axis=0).tolist() for rows in (targets >= 0.5, targets < 0.5))
    return dict(zip(tree.names, zip(yes, no, strict=True), strict=True))
