"""Find the label and split columns of a file whose owner did not name them."""

from collections.abc import Callable, Mapping, Sequence

from umbrage.data.examples import Split
from umbrage.data.labelled import words
from umbrage.data.labelled.columns import is_yes_or_no
from umbrage.data.labelled.words import fold, listed
from umbrage.errors import UmbrageError
from umbrage.labels import LabelTree

_LABEL = frozenset({"label", "labels", "gold", "truth"})
_DECISION = frozenset({"class", "category", "decision", "verdict", "target", "action", "tags"})
_SCAN_PREFIX = "umbrage_"
_SPLITS: dict[str, Split] = {
    **dict.fromkeys(("train", "training", ""), "train"),
    **dict.fromkeys(("dev", "development", "val", "valid", "validation"), "dev"),
    **dict.fromkeys(("test", "testing", "eval", "evaluation", "holdout", "held out"), "test"),
}


def find_label_columns(
    file: str, columns: Mapping[str, Sequence[str]], models: Sequence[LabelTree]
) -> list[str]:
    """By the first clue that fits: added to a scan, named as labels are, or filled as they are."""
    names = list(columns)
    values = {name: {fold(cell) for cell in set(columns[name])} - words.UNDECIDED for name in names}
    scanned = [at for at, name in enumerate(names) if name.lower().startswith(_SCAN_PREFIX)]
    own = [name for at, name in enumerate(names) if at not in scanned and values[name]]
    known = {words.meaning(name.removeprefix("not_")) for model in models for name in model.names}

    def answers(name: str) -> bool:
        return values[name] <= words.YES | words.NO

    def decides(name: str) -> bool:
        return answers(name) or bool(words.fine_classes(values[name], name))

    def named(name: str, hints: frozenset[str]) -> bool:
        return not hints.isdisjoint(fold(name).split())

    clues: list[tuple[Callable[[str], bool], bool]] = [
        # Each with whether several columns that fit it belong together.
        (lambda name: bool(scanned) and names.index(name) > scanned[-1] and decides(name), True),
        (lambda name: named(name, _LABEL) and decides(name), True),
        (lambda name: words.meaning(name) in known and decides(name), True),
        (lambda name: named(name, _LABEL), False),
        (lambda name: named(name, _DECISION) and decides(name), False),
        (lambda name: words.meaning(name) in known and is_yes_or_no(values[name]), True),
        (lambda name: named(name, _DECISION), False),
        (lambda name: decides(name) and len(values[name]) > 1, False),
    ]
    for fits, together in clues:
        found = list(filter(fits, own))
        if len(found) > 1 and not together:
            raise UmbrageError(
                f"Several columns of {file} could hold the labels: {listed(found)}.\n"
                "Name yours with --label-column; repeat it for one column per label."
            )
        if found:
            return found
    raise UmbrageError(
        f"{file} has no column that looks like labels (beside the text: {listed(names) or 'none'})."
        "\nName it with --label-column."
    )


def read_splits(
    column: str, cells: Sequence[str], lines: Sequence[int], *, certain: bool
) -> list[Split] | None:
    """None if the column turns out to hold no split. A row with an empty cell is for training."""
    folded = {cell: fold(cell) for cell in set(cells)}
    for cell, line in zip(cells, lines, strict=True):
        if folded[cell] not in _SPLITS:
            if not certain:
                return None
            raise UmbrageError(
                f"Line {line} has {listed([cell])} in the split column '{column}'.\n"
                "Write train, dev or test there, or rename the column if it is no split."
            )
    return [_SPLITS[folded[cell]] for cell in cells] if any(folded.values()) else None
