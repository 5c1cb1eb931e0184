"""What each format's reader hands over."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from itertools import chain
from typing import Any, Literal, TypeVar

from umbrage.errors import UmbrageError

Format = Literal["csv", "tsv", "jsonl", "json", "parquet", "xlsx", "txt"]
Item = TypeVar("Item")
SAMPLE_ROWS = 200
_SAMPLE_CHARACTERS = 4_000_000


@dataclass(slots=True)
class Row:
    line: int
    """Where the row starts, counting from 1. In a sheet or a Parquet file, the row's number."""
    cells: dict[str, Any]
    damage: str | None = None
    """Why the cells cannot be trusted, worded to follow "line 7: "."""
    filler: bool = False
    """A row of empty cells, or the header over again."""
    is_object: bool = False
    """In JSON, an object and not a bare value."""


@dataclass
class Contents:
    format: Format
    rows: Iterator[Row]
    header: dict[str, str] | None = None
    """Each column's unique name, and its heading in the file. JSON has no fixed columns."""
    separator: str | None = None
    schema: Any = None
    """A Parquet file's column types."""
    length: int | None = None
    """The number of rows, where the file says."""
    text: str | None = None
    """The text column, where the kind of export settles it."""


@dataclass(frozen=True)
class Hints:
    """What the user has said about a file. All else is worked out from the file itself."""

    format: Format | None = None
    encoding: str | None = None
    separator: str | None = None
    header: bool | None = None
    sheet: str | None = None


@dataclass
class Context:
    """One reading of one file."""

    name: str
    hints: Hints
    expected: list[str]
    """Columns that the user has named."""
    notes: list[str] = field(default_factory=list)
    encoding: str = "ascii"

    def error(self, line: int, message: str) -> UmbrageError:
        return UmbrageError(f"{self.name}, line {line}: {message}")


def look_ahead(
    items: Iterable[Item], size: Callable[[Item], int], count: int = SAMPLE_ROWS
) -> tuple[list[Item], Iterator[Item]]:
    """The first few items, and then all of them from the start."""
    rest = iter(items)
    first: list[Item] = []
    characters = 0
    for item in rest:
        first.append(item)
        characters += size(item)
        if len(first) >= count or characters >= _SAMPLE_CHARACTERS:
            break
    return first, chain(first, rest)
