"""An open file of rows."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import takewhile
from typing import NoReturn

from umbrage.errors import UmbrageError
from umbrage.tables.columns import Column, has_texts, paths, text_candidates
from umbrage.tables.json_values import as_text
from umbrage.tables.names import fold
from umbrage.tables.rows import Contents, Context, Row, look_ahead

_LISTED_COLUMNS = 30


class Table:
    """`open_table` makes one. Its rows can be read once."""

    def __init__(
        self, contents: Contents, context: Context, share_read: Callable[[], float | None]
    ) -> None:
        self.contents = contents
        self.name = context.name
        self.notes = context.notes
        """What was assumed or left out, for the user. Complete after the last row."""
        self._context = context
        self._share_read = share_read
        self._first, self._rows = look_ahead(contents.rows, _size)
        self.sample = [row for row in self._first if not (row.filler or row.damage)]
        found: list[tuple[str, ...]] = [(name,) for name in contents.header or ()]
        found += [path for row in self.sample for path in paths(row.cells)]
        self._columns = [Column(path) for path in dict.fromkeys(found)]
        self.columns = [column.name for column in self._columns if len(column.path) == 1]

    @property
    def encoding(self) -> str:
        return self._context.encoding

    def __iter__(self) -> Iterator[Row]:
        """The rows that hold data. A damaged one is an error."""
        for row in self._rows:
            if row.damage:
                raise self._damaged(row)
            if not row.filler:
                yield row

    def every_row(self) -> Iterator[Row]:
        """With the damaged rows and the fillers."""
        return self._rows

    def place(self, row: Row) -> str:
        unit = "row" if self.contents.format in ("parquet", "xlsx") else "line"
        return f"{self.name}, {unit} {row.line}"

    def share_read(self, rows: int) -> float | None:
        """From 0 to 1 after so many rows, or None if the length is unknown."""
        if self.contents.format in ("parquet", "xlsx"):
            return min(1, rows / self.contents.length) if self.contents.length else None
        return self._share_read()

    def find(self, *names: str) -> Column | None:
        """The first of these columns that exists, however its name is spaced or capitalised."""
        for name in names:
            exact = [column for column in self._columns if column.name == name]
            alike = [column for column in self._columns if fold(column.name) == fold(name)]
            if len(alike) > 1 and not exact:
                raise UmbrageError(
                    f"{self.name} has several columns like '{name}': {_listed(alike)}.\n"
                    "Give the name exactly."
                )
            if exact or alike:
                return (exact or alike)[0]
        return None

    def column(self, name: str) -> Column:
        """By name, by a dotted path into nested fields, or by number from 1."""
        if column := self.find(name):
            return column
        if name.isdecimal() and 1 <= int(name) <= len(self.columns):
            return Column((self.columns[int(name) - 1],))
        through_lists = Column(tuple(name.split(".")))
        if all(through_lists.value(row) is None for row in self.sample):
            self._refuse(
                f"has no column '{name}' (columns: {_listed(self._columns)}).\nCheck its spelling."
            )
        return through_lists

    def text_column(self, name: str | None = None) -> Column:
        """The named column, or else the one whose name and content say that it is the text."""
        if not self._first and self.contents.format == "json":
            # An empty array is a whole export with no comments, and with no columns to search.
            return Column((name or "text",))
        if name is not None:
            return self._with_spill(self.column(name))
        if self.contents.text and (settled := self.find(self.contents.text)):
            return settled
        found = text_candidates(self._columns, self.sample)
        found += [twin for first in found for twin in self._twins(first) if twin not in found]
        if len(found) > 1:
            self._refuse(
                f"has several columns that could be the text: {_listed(found)}.\n"
                "Name one with --text-column."
            )
        if not found:
            self._refuse(
                f"has no column that looks like text (columns: {_listed(self._columns)}).\n"
                "Name it with --text-column."
            )
        return self._with_spill(found[0])

    def other_texts(self, text: Column) -> str:
        """The columns besides `text` that hold texts too, listed for the user."""
        read = {text.name, *text.spill}
        others = (column for column in self._columns if column.name not in read)
        return _listed([column for column in others if has_texts(column, self.sample)])

    def _twins(self, first: Column) -> Iterator[Column]:
        """A second `text` column is called `text_2`, but is as likely to be meant."""
        for name, heading in (self.contents.header or {}).items():
            twin = Column((name,))
            texts = ((twin.text(row).strip(), first.text(row).strip()) for row in self.sample)
            if heading == first.name and any(own and own != other for own, other in texts):
                yield twin

    def _with_spill(self, column: Column) -> Column:
        header = self.contents.header or {}
        if not header.get(column.name):
            return column
        following = self.columns[self.columns.index(column.name) + 1 :]
        unnamed = tuple(takewhile(lambda name: not header[name], following))
        filled = (as_text(row.cells.get(unnamed[0])).strip() for row in self.sample)
        # A column that is filled in every row is a column of its own, named or not.
        if not unnamed or (len(self.sample) > 2 and all(filled)):
            return column
        return replace(column, spill=unnamed, separator=self.contents.separator or " ")

    def _refuse(self, message: str) -> NoReturn:
        if not self.sample and (damaged := [row for row in self._first if row.damage]):
            raise self._damaged(damaged[0])
        if not self._columns:
            raise UmbrageError(f"{self.name} has no rows.\nCheck that the export worked.")
        raise UmbrageError(f"{self.name} {message}")

    def _damaged(self, row: Row) -> UmbrageError:
        return UmbrageError(f"{self.place(row)}: {row.damage}.\nMend or remove that row.")


def _size(row: Row) -> int:
    return sum(len(as_text(cell)) for cell in row.cells.values())


def _listed(columns: list[Column]) -> str:
    names = [column.name[:60] for column in columns[:_LISTED_COLUMNS]]
    return ", ".join(names + ["..."] * (len(columns) > _LISTED_COLUMNS))
