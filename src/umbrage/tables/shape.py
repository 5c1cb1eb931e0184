"""The columns of a table that is to be written."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from umbrage.tables.json_values import WrittenNumber
from umbrage.tables.rows import Contents


class LongInteger(int):
    """Stands for the integers that fit in 64 bits, but not in a float."""


_COMMON_TYPE: dict[frozenset[type], type] = {
    frozenset({int, float}): float,
    frozenset({int, LongInteger}): LongInteger,
}


@dataclass
class Shape:
    header: dict[str, str] = field(default_factory=dict)
    """Each column's unique name, and its heading."""
    types: dict[str, type] = field(default_factory=dict)
    """For Parquet. A column that is not listed holds text."""
    schema: dict[str, Any] = field(default_factory=dict)
    """The fields of columns that came from Parquet."""
    complete: bool = False
    """If not, every row has to be seen before a header can be written."""

    def include(self, contents: Contents) -> None:
        """Add a file's columns. One keeps its Parquet type only if every file agrees on it."""
        for name, heading in (contents.header or {}).items():
            own = (contents.schema or {}).get(name)
            if own and name not in self.header:
                self.schema[name] = own.with_nullable(own.nullable or not self.complete)
            elif name in self.schema and not (own and own.type == self.schema[name].type):
                del self.schema[name]
            self.header.setdefault(name, heading)
        if contents.header is None:
            self.schema.clear()

    def widen(self, cells: dict[str, Any]) -> None:
        """Make room for a row. A column of mixed types becomes text, which loses no digit."""
        for name, cell in cells.items():
            self.header.setdefault(name, name)
            if cell is not None and (kind := _type(cell)) != self.types.setdefault(name, kind):
                self.types[name] = _COMMON_TYPE.get(frozenset({kind, self.types[name]}), str)


def _type(cell: Any) -> type:
    if isinstance(cell, WrittenNumber):
        return float if cell.is_exact() else str
    if type(cell) is int and abs(cell) > 2**53:
        return LongInteger if abs(cell) < 2**63 else str
    return str if isinstance(cell, datetime) and cell.tzinfo else type(cell)
