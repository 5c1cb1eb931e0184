"""Write rows in any format. The same rows always give the same bytes."""

import codecs
import csv
import gzip
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from types import SimpleNamespace
from typing import IO, Any

from umbrage.errors import UmbrageError
from umbrage.files import whole_or_nothing
from umbrage.tables.delimited import OWN_PREFIX
from umbrage.tables.formats import FORMATS, compression_of, format_of
from umbrage.tables.formulas import escape_formula
from umbrage.tables.json_values import as_text, to_json, to_utf8
from umbrage.tables.rows import Format
from umbrage.tables.shape import Shape
from umbrage.tables.spool import Cells, spooled


@dataclass(frozen=True)
class Style:
    format: Format
    compression: str | None = None
    escape: bool = True
    """Keep text from running as a formula, in CSV and TSV."""
    separator: str | None = None
    byte_order_mark: bool = False
    """Without one, Excel does not take a CSV file for UTF-8."""

    @classmethod
    def of(cls, path: Path, escape: bool = True) -> "Style":
        if (form := format_of(path.name)) is None:
            raise UmbrageError(
                f"{path} does not end in a format's name.\nUse one of: .{', .'.join(FORMATS)}."
            )
        return cls(form, compression_of(path.name), escape)


def write_table(path: Path, rows: Iterable[Cells], columns: Iterable[str] = ()) -> None:
    """Whole or not at all, in the format that the name ends in. `columns` come first."""
    style = Style.of(path)
    with whole_or_nothing(path) as partial, partial.open("wb") as file:
        write_rows(file, style, Shape({name: name for name in columns}), rows, partial.parent)


def write_rows(
    file: IO[bytes], style: Style, shape: Shape, rows: Iterable[Cells], scratch: Path | None
) -> None:
    with ExitStack() as stack:
        if style.compression:
            file = stack.enter_context(_compressing(file, style.compression))
        if style.format in ("json", "jsonl"):
            lines = _json_lines(rows) if style.format == "jsonl" else _json_array(rows)
            for line in lines:
                file.write(to_utf8(line))
            return
        if not shape.complete:
            rows = stack.enter_context(spooled(_widening(shape, rows), scratch))
            own_last = sorted(shape.header.items(), key=lambda it: it[0].startswith(OWN_PREFIX))
            shape.header = dict(own_last)
        if style.format == "parquet":
            from umbrage.tables.parquet import write_parquet

            write_parquet(file, shape, rows)
        elif style.format == "xlsx":
            from umbrage.tables.workbook_writing import write_workbook

            write_workbook(file, shape, rows, scratch)
        else:
            _write_delimited(file, style, shape, rows)


def _widening(shape: Shape, rows: Iterable[Cells]) -> Iterator[tuple[float, Cells]]:
    for cells in rows:
        shape.widen(cells)
        yield 0, cells


def _json_lines(rows: Iterable[Cells]) -> Iterator[str]:
    return (f"{to_json(cells)}\n" for cells in rows)


def _json_array(rows: Iterable[Cells]) -> Iterator[str]:
    yield "["
    for number, cells in enumerate(rows):
        yield f"{',' if number else ''}\n{to_json(cells)}"
    yield "\n]\n"


def _write_delimited(file: IO[bytes], style: Style, shape: Shape, rows: Iterable[Cells]) -> None:
    def shown(cell: Any) -> Any:
        if type(cell) is float and cell == cell:
            return cell
        return escape_formula(as_text(cell)) if style.escape else as_text(cell)

    if style.byte_order_mark:
        file.write(codecs.BOM_UTF8)
    # csv quotes a cell's CR only if rows end in CRLF, so they do until they are written.
    sink = SimpleNamespace(write=lambda line: file.write(to_utf8(f"{line[:-2]}\n")))
    writer = csv.writer(sink, delimiter=style.separator or ("," if style.format == "csv" else "\t"))
    writer.writerow(map(shown, shape.header.values()))
    writer.writerows(map(shown, map(cells.get, shape.header)) for cells in rows)


def _compressing(file: Any, compression: str) -> Any:
    if compression == "gzip":
        return gzip.GzipFile("", "wb", 6, file, mtime=0)
    import pyzstd

    return pyzstd.ZstdFile(file, "w")
