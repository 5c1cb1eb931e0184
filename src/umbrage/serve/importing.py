"""From an uploaded file to stored rows."""

import json
from collections.abc import Iterator
from itertools import islice
from typing import IO

from umbrage.detect import MAX_TEXT_CHARACTERS
from umbrage.errors import UmbrageError
from umbrage.serve import limits
from umbrage.serve.store import uploads
from umbrage.serve.store.database import Database
from umbrage.serve.web.refusal import Refusal
from umbrage.tables import Column, Table, open_table

_CONTEXT_CELLS = 6
_CONTEXT_CHARACTERS = 120


def store_upload(
    database: Database, file: IO[bytes], name: str, text_column: str | None
) -> uploads.Upload:
    try:
        with open_table(file, name=name, expect=[text_column]) as table:
            rows = _rows(table, _text_column(table, text_column))
            return uploads.add(database, name, rows, table.notes)
    except UmbrageError as error:
        raise Refusal(422, str(error)) from None


def _text_column(table: Table, name: str | None) -> Column:
    try:
        return table.text_column(name)
    except UmbrageError as error:
        message = str(error).replace("--text-column", "text_column")
        raise Refusal(422, message, {"columns": table.columns}) from None


def _rows(table: Table, column: Column) -> Iterator[uploads.Row]:
    others = (Column((name,)) for name in table.columns if name not in (column.name, *column.spill))
    shown = list(islice(filter(_is_context, others), _CONTEXT_CELLS))
    number = characters = 0
    for number, row in enumerate(table, 1):
        text = column.text(row)
        characters += len(text)
        _check_size(table.place(row), len(text), number, characters)
        context = {
            other.name[:_CONTEXT_CHARACTERS]: cell[:_CONTEXT_CHARACTERS]
            for other in shown
            if (cell := other.text(row)) and text not in cell
        }
        yield uploads.Row(
            number, _storable(text), _storable(json.dumps(context, ensure_ascii=False))
        )
    if not number:
        raise UmbrageError(f"{table.name} has no rows.\nCheck that the export worked.")


def _is_context(column: Column) -> bool:
    return not column.name.startswith("umbrage_")


def _check_size(place: str, length: int, rows: int, characters: int) -> None:
    for amount, limit, unit in (
        (length, MAX_TEXT_CHARACTERS, "characters in a text"),
        (rows, limits.UPLOAD_ROWS, "rows"),
        (characters, limits.UPLOAD_CHARACTERS, "characters in all"),
    ):
        if amount > limit:
            raise Refusal(413, f"{place} is past the limit of {limit:,} {unit}. Split it.")


def _storable(text: str) -> str:
    """JSON may hold half of a surrogate pair, and SQLite may not."""
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
