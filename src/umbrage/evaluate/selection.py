"""Choose which rows of a labelled file to use."""

from collections.abc import Sequence
from dataclasses import replace

from umbrage.data.labelled import Labelled
from umbrage.errors import UmbrageError

ALL = "all"
_SPLITS = ("train", "dev", "test")


def select_rows(
    file: Labelled, split: str | None, preferred: Sequence[str]
) -> tuple[str, Labelled]:
    """The `split` asked for, or else the first of `preferred` that the file has; and its rows."""
    present = {example.split for example in file.examples} if file.has_split else set()
    split = split.lower() if split else next((name for name in preferred if name in present), ALL)
    if split != ALL and split not in present:
        choices = [name for name in _SPLITS if name in present]
        raise UmbrageError(
            f"{file.name} has no labelled rows in a split named '{split}'.\n"
            f"Use --split {' or '.join([*choices, ALL])}."
        )
    kept = [at for at, example in enumerate(file.examples) if split in (ALL, example.split)]
    notes = list(file.notes)
    if len(kept) < len(file.examples):
        notes.append(
            f"Only the {split} rows are used ({len(kept):,} of {len(file.examples):,}); "
            "--split chooses others."
        )
    if file.unlabelled:
        notes.append(f"Left out for having no label: {count_rows(file.unlabelled)}.")
    if file.empty:
        notes.append(f"Left out for having no text: {count_rows(file.empty)}.")
    examples, rows = [file.examples[at] for at in kept], [file.rows[at] for at in kept]
    return split, replace(file, examples=examples, rows=rows, groups=None, notes=notes)


def count_rows(count: int) -> str:
    return f"{count:,} row{'' if count == 1 else 's'}"
