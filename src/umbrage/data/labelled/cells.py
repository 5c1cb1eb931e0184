"""Split cells that hold several labels."""

import re
from collections import Counter
from collections.abc import Iterable

from umbrage.data.labelled.words import fold

_LIST = re.compile(r"\[.+\]", re.DOTALL)
_SURE_SEPARATOR = re.compile(r"[;|\n]")
_LOOSE_SEPARATOR = re.compile(r"\s+and\s+|\s*[+&]\s*|\s+")


def split_cells(cells: Iterable[str]) -> dict[str, list[str]]:
    """The labels in each distinct cell, as they were typed.

    A comma or a space may be part of a label's name, so the rest of the column decides.
    """
    pieces = {cell: _split_surely(cell.strip()) for cell in dict.fromkeys(cells)}
    distinct = {fold(piece) for each in pieces.values() for piece in each}
    uses = Counter(part for piece in distinct for part in {*map(fold, piece.split(","))})

    def split(piece: str) -> list[str]:
        parts = piece.split(",")
        recurs = any(uses[fold(part)] > 1 for part in parts)
        if len(parts) > 1 and (recurs or all(len(part.split()) <= 1 for part in parts)):
            return parts
        words = _LOOSE_SEPARATOR.split(piece)
        return words if all(fold(word) in distinct for word in words) else [piece]

    return {
        cell: [part.strip() for piece in each for part in split(piece) if part.strip()]
        for cell, each in pieces.items()
    }


def _split_surely(cell: str) -> list[str]:
    if _LIST.fullmatch(cell):
        return [item.strip(" \n'\"") for item in cell[1:-1].split(",")]
    return [piece.strip() for piece in _SURE_SEPARATOR.split(cell)]
