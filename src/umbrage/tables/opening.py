"""Open any file as a table."""

import os
import re
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from itertools import chain

from umbrage.errors import UmbrageError
from umbrage.tables.delimited import read_delimited
from umbrage.tables.formats import format_of
from umbrage.tables.json_rows import read_json
from umbrage.tables.lines import read_text, split_lines
from umbrage.tables.rows import Contents, Context, Hints, look_ahead
from umbrage.tables.source import STANDARD_STREAM, Location, Source
from umbrage.tables.table import Table

_JSON_START = re.compile(r'\s*(?:\{\s*"[^\n]*"\s*:|\[\s*(?:\{\s*"|"[^"\n]*"\s*[,\]]|\]\s*\Z))')
# Each file of the archive is a script that assigns one JSON array.
_TWITTER_ARCHIVE = re.compile(r"window\.YTD\.[\w.]+ *=")
_FOREIGN = {
    b"\xd0\xcf\x11\xe0": "an old or password-protected Office file",
    b"%PDF-": "a PDF",
    b"SQLite format 3": "an SQLite database",
    b"\x89PNG": "an image",
    b"\xff\xd8\xff": "an image",
    b"\xfd7zXZ": "an xz archive",
    b"BZh91AY": "a bzip2 archive",
    b"7z\xbc\xaf": "a 7z archive",
    b"<?xml ": "an XML file",
    b"<!DOCTYPE html": "a web page",
    b"<!doctype html": "a web page",
}


@contextmanager
def open_table(
    location: Location,
    *,
    name: str | None = None,
    expect: Iterable[str | None] = (),
    hints: Hints | None = None,
) -> Iterator[Table]:
    """Read a path, "-" for standard input, or an open binary file whose `name` is given.

    `expect` lists the columns that the user has named, text first. They help to find the header.
    """
    if name is None:
        name = os.fspath(location) if isinstance(location, str | os.PathLike) else "The file"
        name = "Standard input" if name == STANDARD_STREAM else name
    context = Context(name, hints or Hints(), [column for column in expect if column])
    with ExitStack() as stack:
        source = Source(location, name, stack)
        yield Table(_read(source, context), context, source.share_read)


def _read(source: Source, context: Context) -> Contents:
    """A file's first bytes are believed before its name."""
    start = source.stream.peek(16)
    form = context.hints.format or format_of(context.name)
    if not start:
        raise UmbrageError(f"{context.name} is empty.\nCheck that the export worked.")
    for signature, kind in _FOREIGN.items():
        if start.startswith(signature) and context.hints.format != "txt":
            raise UmbrageError(
                f"{context.name} is {kind}, which Umbrage cannot read.\n"
                "Unpack it, or save it as CSV, xlsx, JSON or Parquet."
            )
    if start.startswith(b"PAR1\x15") or form == "parquet":
        from umbrage.tables.parquet import read_parquet

        return read_parquet(source.seekable(), context)
    if start.startswith(b"PK\x03\x04") or form == "xlsx":
        from umbrage.tables.workbook import read_workbook

        return read_workbook(source.seekable(), context)
    head, pieces = look_ahead(read_text(source.stream, context), len, count=1)
    opening = "".join(head)[:4096]
    if context.hints.format != "txt" and (script := _TWITTER_ARCHIVE.match(opening)):
        return read_json(chain([next(pieces)[script.end() :]], pieces), context, "json")
    if form in ("json", "jsonl") or (not context.hints.format and _JSON_START.match(opening)):
        return read_json(pieces, context, form)
    return read_delimited(split_lines(pieces, context), context, form)
