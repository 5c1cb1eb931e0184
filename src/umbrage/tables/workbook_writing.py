"""Write an xlsx workbook, in which text is always typed as text."""

import math
import shutil
import tempfile
from collections.abc import Iterable
from datetime import date, datetime, time, timedelta
from pathlib import Path
from typing import IO, Any

import xlsxwriter
from xlsxwriter.exceptions import FileCreateError

from umbrage.errors import UmbrageError
from umbrage.tables import limits
from umbrage.tables.json_values import WrittenNumber, as_text, to_utf8
from umbrage.tables.shape import Shape
from umbrage.tables.spool import Cells

_ROWS = 1_048_576
_CELL_CHARACTERS = 32_767
# A spreadsheet keeps 15 digits of a number.
_LARGEST_EXACT = 10**15
_FIRST_YEAR = 1901
_TIME_FORMATS = {
    datetime: "yyyy-mm-dd hh:mm:ss",
    date: "yyyy-mm-dd",
    time: "hh:mm:ss",
    timedelta: "[h]:mm:ss",
}


def write_workbook(
    file: IO[bytes], shape: Shape, rows: Iterable[Cells], scratch: Path | None
) -> None:
    if len(shape.header) > limits.COLUMNS:
        raise _too_big(f"A sheet holds {limits.COLUMNS:,} columns, and the result has more")
    with tempfile.TemporaryDirectory(prefix=".umbrage-", dir=scratch) as folder:
        path = Path(folder) / "book.xlsx"
        book = xlsxwriter.Workbook(path, {"constant_memory": True, "tmpdir": folder})
        book.use_zip64()
        # The time of day would make each run's bytes differ.
        book.set_properties({"created": datetime(2000, 1, 1)})
        sheet = _Sheet(book)
        sheet.append(shape.header.values())
        for cells in rows:
            sheet.append(map(cells.get, shape.header))
        sheet.add_filter(len(shape.header))
        try:
            book.close()
        except FileCreateError as error:
            raise error.args[0] from error
        with path.open("rb") as written:
            shutil.copyfileobj(written, file)


class _Sheet:
    def __init__(self, book: Any) -> None:
        self._sheet = book.add_worksheet()
        self._sheet.freeze_panes(1, 0)
        self._times = {
            kind: book.add_format({"num_format": shown}) for kind, shown in _TIME_FORMATS.items()
        }
        self._row = 0

    def append(self, cells: Iterable[Any]) -> None:
        if self._row == _ROWS:
            raise _too_big(f"A sheet holds {_ROWS:,} rows, and the result has more")
        for column, cell in enumerate(cells):
            if isinstance(cell, bool):
                self._sheet.write_boolean(self._row, column, cell)
            elif isinstance(cell, int | float) and _is_exact(cell):
                self._sheet.write_number(self._row, column, cell)
            elif type(cell) in self._times and _is_local_time(cell):
                self._sheet.write_datetime(self._row, column, cell, self._times[type(cell)])
            elif text := as_text(cell):
                self._write_text(column, to_utf8(text).decode())
        self._row += 1

    def add_filter(self, columns: int) -> None:
        if columns:
            self._sheet.autofilter(0, 0, self._row - 1, columns - 1)

    def _write_text(self, column: int, text: str) -> None:
        if len(text) > _CELL_CHARACTERS:
            raise _too_big(
                f"A cell holds {_CELL_CHARACTERS:,} characters, and one in row {self._row + 1} "
                f"has {len(text):,}"
            )
        if text.startswith("<r>") and text.endswith("</r>"):
            # xlsxwriter would take this for its own markup, and copy it into the XML unescaped.
            self._sheet.write_rich_string(self._row, column, text[0], text[1], text[2:])
        else:
            self._sheet.write_string(self._row, column, text)


def _is_exact(number: float) -> bool:
    if isinstance(number, WrittenNumber) and not number.is_exact():
        return False
    return abs(number) < _LARGEST_EXACT if isinstance(number, int) else math.isfinite(number)


def _is_local_time(cell: Any) -> bool:
    return not getattr(cell, "tzinfo", None) and getattr(cell, "year", _FIRST_YEAR) >= _FIRST_YEAR


def _too_big(cause: str) -> UmbrageError:
    return UmbrageError(f"{cause}.\nWrite CSV, JSON Lines or Parquet instead.")
