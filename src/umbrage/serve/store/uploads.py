"""Uploaded files. Their rows are stored first and scanned afterwards, so a scan can resume."""

import json
import sqlite3
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from pydantic import BaseModel, Field

from umbrage.serve.store import queue
from umbrage.serve.store.database import Database

_CHUNK_ROWS = 500
_CHUNK_CHARACTERS = 200_000
# Neighbouring rows lie all over the queue's indexes, so each step rewrites most of their pages.
_ERASED_ROWS = 10_000


class Upload(BaseModel):
    id: int
    name: str
    rows: int
    scanned: int = Field(description="The scan is finished when this reaches `rows`.")
    flagged: int
    unchecked: int = Field(description="Rows in a language that the model does not know.")
    notes: list[str] = Field(description="What was assumed or left out in reading the file.")
    created_at: str


class Row(NamedTuple):
    number: int
    text: str
    context: str


def add(database: Database, name: str, rows: Iterable[Row], notes: Iterable[str]) -> Upload:
    """All of the rows or, if reading them fails, none. `notes` is read after the last row."""
    with database.writing() as connection:
        [(upload_id,)] = connection.execute(
            "INSERT INTO uploads (name) VALUES (?) RETURNING id", [name]
        )
    count = 0
    try:
        for chunk in _chunks(rows):
            with database.writing() as connection:
                connection.executemany(
                    "INSERT INTO comments (upload_id, row, text, context) VALUES (?, ?, ?, ?)",
                    [(upload_id, *row) for row in chunk],
                )
            count += len(chunk)
    except Exception:
        _erase(database, upload_id)
        raise
    with database.writing() as connection:
        [fields] = connection.execute(
            "UPDATE uploads SET rows = ?, notes = ? WHERE id = ? RETURNING *",
            [count, json.dumps(list(notes)), upload_id],
        )
    return _upload(fields)


def listed(database: Database) -> list[Upload]:
    with database.reading() as connection:
        found = connection.execute("SELECT * FROM uploads WHERE rows NOT NULL ORDER BY id DESC")
        return [_upload(fields) for fields in found]


def delete(database: Database, upload_id: int) -> bool:
    """False if no such upload is listed. One that is still being read is not."""
    with database.writing() as connection:
        if not connection.execute(
            "UPDATE uploads SET rows = NULL WHERE id = ? AND rows NOT NULL", [upload_id]
        ).rowcount:
            return False
    _erase(database, upload_id)
    return True


def delete_unfinished(database: Database) -> None:
    """Those that a stopped server was reading or deleting."""
    with database.reading() as connection:
        found = connection.execute("SELECT id FROM uploads WHERE rows IS NULL").fetchall()
    for (upload_id,) in found:
        _erase(database, upload_id)


def next_unscanned(database: Database) -> tuple[Upload, list[Row]] | None:
    """From the upload with the least left to do, so that a small one need not wait."""
    with database.reading() as connection:
        fields = connection.execute(
            "SELECT * FROM uploads WHERE scanned < rows ORDER BY rows - scanned"
        ).fetchone()
        if fields is None:
            return None
        found = connection.execute(
            "SELECT row, text, context FROM comments WHERE upload_id = ? AND row > ? ORDER BY row",
            [fields["id"], fields["scanned"]],
        )
        return _upload(fields), next(_chunks(Row(*row) for row in found))


def record_scan(database: Database, upload: Upload, judged: list[queue.Judged]) -> None:
    """Store the verdicts on the rows that follow `upload.scanned`, unless it has been deleted."""
    flags = [each.verdict.flagged for each in judged]
    with database.writing() as connection:
        if not connection.execute(
            "UPDATE uploads SET scanned = scanned + ?, flagged = flagged + ?,"
            " unchecked = unchecked + ? WHERE id = ? AND scanned = ? AND rows NOT NULL",
            [len(judged), flags.count(True), flags.count(None), upload.id, upload.scanned],
        ).rowcount:
            return
        found = connection.execute(
            "SELECT id FROM comments WHERE upload_id = ? AND row > ? ORDER BY row LIMIT ?",
            [upload.id, upload.scanned, len(judged)],
        )
        queue.enter(connection, upload.id, [row["id"] for row in found], judged)


def _erase(database: Database, upload_id: int) -> None:
    """In steps, which lets decisions in between them."""
    while True:
        with database.writing() as connection:
            if not connection.execute(
                "DELETE FROM comments WHERE id IN"
                " (SELECT id FROM comments WHERE upload_id = ? LIMIT ?)",
                [upload_id, _ERASED_ROWS],
            ).rowcount:
                connection.execute("DELETE FROM uploads WHERE id = ?", [upload_id])
                break
    database.empty_log()


def _upload(fields: sqlite3.Row) -> Upload:
    return Upload.model_validate({**fields, "notes": json.loads(fields["notes"])})


def _chunks(rows: Iterable[Row]) -> Iterator[list[Row]]:
    chunk, characters = [], 0
    for row in rows:
        chunk.append(row)
        characters += len(row.text)
        if len(chunk) >= _CHUNK_ROWS or characters >= _CHUNK_CHARACTERS:
            yield chunk
            chunk, characters = [], 0
    if chunk:
        yield chunk
