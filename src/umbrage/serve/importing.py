"""From an uploaded file to stored rows."""

import json
import re
from collections.abc import Iterator
from itertools import islice
from typing import IO

from pydantic import BaseModel, Field

from umbrage.detect import MAX_TEXT_CHARACTERS
from umbrage.errors import UmbrageError
from umbrage.serve import limits
from umbrage.serve.store import uploads
from umbrage.serve.store.database import Database
from umbrage.serve.web.refusal import Refusal
from umbrage.tables import Column, Hints, Table, open_table

_OPTION = re.compile("--(text-column|sheet|encoding|header)")
_CONTEXT_CELLS = 6
_CONTEXT_CHARACTERS = 120


class Reading(BaseModel):
    """What `umbrage scan` takes as options. All but the name are worked out if left out."""

    name: str = Field("upload.csv", min_length=1, max_length=255)
    text_column: str | None = None
    sheet: str | None = None
    encoding: str | None = Field(None, pattern=r"^[A-Za-z0-9_-]+$")
    header: bool | None = None


def store_upload(database: Database, file: IO[bytes], reading: Reading) -> uploads.Upload:
    hints = Hints(encoding=reading.encoding, header=reading.header, sheet=reading.sheet)
    try:
        with open_table(
            file, name=reading.name, expect=[reading.text_column], hints=hints
        ) as table:
            try:
                column = table.text_column(reading.text_column)
            except UmbrageError as error:
                raise _refusal(error, {"columns": list(map(_storable, table.columns))}) from None
            notes = map(_reworded, table.notes)
            return uploads.add(database, reading.name, _rows(table, column), notes)
    except UmbrageError as error:
        raise _refusal(error) from None


def _refusal(error: UmbrageError, *details: dict[str, object]) -> Refusal:
    return Refusal(422, _reworded(str(error)), *details)


def _reworded(message: str) -> str:
    """The reader's messages name command-line options."""
    return _storable(_OPTION.sub(lambda found: f"?{found[1].replace('-', '_')}=", message))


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
