"""Read one sheet of an xlsx workbook."""

import re
import warnings
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from typing import IO, Any

import openpyxl
from openpyxl.utils.exceptions import InvalidFileException

from umbrage.errors import UmbrageError
from umbrage.tables import limits
from umbrage.tables.header import Grid, find_start, read_header
from umbrage.tables.json_values import as_text
from umbrage.tables.names import fold, unique_names
from umbrage.tables.rows import SAMPLE_ROWS, Contents, Context, Row

# XML has no place for most control characters, so a workbook holds them as _x001B_.
_ESCAPED = re.compile("_x(00[01][0-9A-F]|005F|FFF[EF])_", re.IGNORECASE)
_ZEROS = re.compile("00+")
_FAULTS = (zipfile.BadZipFile, zlib.error, InvalidFileException, EOFError, OSError, SyntaxError)


def read_workbook(file: IO[bytes], context: Context) -> Contents:
    with _as_user_error(context):
        _check_size(file, context)
        book = openpyxl.load_workbook(file, read_only=True, keep_links=False)
        sheets = {sheet.title: _Sheet(file, sheet) for sheet in book.worksheets}
        sheet = _choose(sheets, context)
    if not any(sheet.grid):
        raise UmbrageError(f"{context.name} is empty.\nCheck that the export worked.")
    start = find_start(sheet.grid, context)
    width = max(map(len, sheet.grid), default=0)
    header = read_header(sheet.grid, start, context, width)
    rows = _read_rows(sheet, start.first_data, header, context)
    return Contents("xlsx", rows, header, length=sheet.length)


class _Sheet:
    def __init__(self, file: IO[bytes], sheet: Any) -> None:
        self._file = file
        self._sheet = sheet
        self.length: int | None = sheet.max_row
        # Some programs state too small a size, and the rows past it would be lost.
        sheet.reset_dimensions()
        self.grid: Grid = [list(map(as_text, row)) for row in islice(self.values(), SAMPLE_ROWS)]

    def values(self) -> Iterator[list[Any]]:
        results: Iterator[Any] | None = None
        for number, cells in enumerate(self._sheet.iter_rows(), 1):
            values = list(map(_value, cells))
            if results is None and any(cell.data_type == "f" for cell in cells):
                results = self._results(number)
            if results is not None:
                # A comment such as "=) thanks" may be stored as a formula that has no answer.
                pairs = zip(map(_value, next(results)), values, strict=False)
                values = [
                    getattr(own, "text", own) if new in (None, "#NAME?") else new
                    for new, own in pairs
                ]
            while values and values[-1] is None:
                values.pop()
            yield values

    def _results(self, first_row: int) -> Iterator[Any]:
        """openpyxl gives formulas or their results, so a sheet with formulas is read twice."""
        book = openpyxl.load_workbook(self._file, read_only=True, keep_links=False, data_only=True)
        sheet = book[self._sheet.title]
        sheet.reset_dimensions()
        yield from sheet.iter_rows(min_row=first_row)


def _value(cell: Any) -> Any:
    value = cell.value
    if isinstance(value, str):
        return _ESCAPED.sub(lambda found: chr(int(found[1], 16)), value)
    if type(value) is int and value >= 0 and _ZEROS.fullmatch(cell.number_format):
        return str(value).zfill(len(cell.number_format))
    return value


def _read_rows(
    sheet: _Sheet, skipped: int, header: dict[str, str], context: Context
) -> Iterator[Row]:
    headings = list(header.values())
    empty: list[int] = []
    with _as_user_error(context):
        for number, values in islice(enumerate(sheet.values(), 1), skipped, None):
            # Formatting leaves rows below a table, so an empty row counts only if data follows.
            if not values:
                empty.append(number)
                continue
            yield from (Row(earlier, dict.fromkeys(header), filler=True) for earlier in empty)
            empty.clear()
            if len(values) > len(header):
                header = unique_names([*header, *[""] * (len(values) - len(header))])
            cells = dict.fromkeys(header) | dict(zip(header, values, strict=False))
            again = values[0] == headings[0] and list(map(as_text, values)) == headings
            yield Row(number, cells, filler=again and len(values) > 1)


def _choose(sheets: dict[str, _Sheet], context: Context) -> _Sheet:
    if wanted := context.hints.sheet:
        titles = [title for title in sheets if title == wanted]
        titles = titles or [title for title in sheets if fold(title) == fold(wanted)]
    else:
        used = [title for title, sheet in sheets.items() if any(sheet.grid)] or list(sheets)[:1]
        titles = [title for title in used if find_start(sheets[title].grid, context).certain]
        titles = titles or used
        if len(titles) == 1 and (others := [title for title in used if title != titles[0]]):
            context.notes.append(f"Read the sheet '{titles[0]}', and not: {', '.join(others)}.")
    if len(titles) != 1:
        cause = f"no sheet '{wanted}'" if wanted else "several sheets that could be meant"
        raise UmbrageError(
            f"{context.name} has {cause} (sheets: {', '.join(titles or sheets)}).\n"
            "Name one with --sheet, or save it as a file of its own."
        )
    return sheets[titles[0]]


def _check_size(file: IO[bytes], context: Context) -> None:
    parts = zipfile.ZipFile(file).infolist()
    packed = sum(part.compress_size for part in parts)
    # Only the sheets are streamed.
    held = sum(part.file_size for part in parts if "worksheets/" not in part.filename)
    allowed = max(limits.UNPACKED_BYTES, limits.UNPACKED_RATIO * packed)
    if held > limits.WORKBOOK_TEXT_BYTES or sum(part.file_size for part in parts) > allowed:
        raise UmbrageError(
            f"{context.name} unpacks to more than the limit for a workbook "
            f"({limits.WORKBOOK_TEXT_BYTES // 10**6} MB of text, or {limits.UNPACKED_RATIO} times "
            "its size).\nSave it as CSV."
        )


@contextmanager
def _as_user_error(context: Context) -> Iterator[None]:
    # openpyxl warns of styles and extensions that a reader of values has no use for.
    warnings.filterwarnings("ignore", module="openpyxl")
    try:
        yield
    except (*_FAULTS, LookupError, ValueError, TypeError) as error:
        raise UmbrageError(
            f"{context.name} cannot be read as an xlsx workbook: {error}\n"
            "Save it again as xlsx or CSV. If it is a zip archive, unzip it."
        ) from error
