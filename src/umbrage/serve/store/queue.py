"""The comments that wait for a decision."""

import sqlite3
from collections.abc import Sequence
from typing import Literal, NamedTuple

from pydantic import BaseModel, Field
from pydantic_core import from_json, to_json

from umbrage.results import Status, Verdict
from umbrage.serve.ranking import Place
from umbrage.serve.store.database import Database

Order = Literal["worst", "uncertain"]
_ORDERS: dict[Order, str] = {"worst": "margin DESC", "uncertain": "abs(margin)"}


class Judged(NamedTuple):
    verdict: Verdict
    places: list[Place]


class QueuedComment(BaseModel):
    id: int
    text: str
    upload: str | None = Field(description="The name of the file that it came in.")
    row: int | None
    context: dict[str, str] = Field(description="The first few of the row's other cells.")
    flagged: bool | None
    labels: list[str]
    status: Status
    scores: dict[str, float] = Field(description="Of the top-level labels, and those in `labels`.")
    policy: str | None = None


def add(database: Database, texts: Sequence[str], judged: Sequence[Judged]) -> list[int]:
    """Comments that belong to no upload."""
    with database.writing() as connection:
        insert = "INSERT INTO comments (text) VALUES (?) RETURNING id"
        ids = [connection.execute(insert, [text]).fetchone()["id"] for text in texts]
        enter(connection, None, ids, judged)
    return ids


def enter(
    connection: sqlite3.Connection, upload_id: int | None, ids: list[int], judged: Sequence[Judged]
) -> None:
    comments = list(zip(ids, judged, strict=True))
    connection.executemany(
        "UPDATE comments SET verdict = ? WHERE id = ?",
        [(_brief(each.verdict), comment_id) for comment_id, each in comments],
    )
    connection.executemany(
        "INSERT INTO queue (comment_id, upload_id, view, margin) VALUES (?, ?, ?, ?)",
        [(comment_id, upload_id, *place) for comment_id, each in comments for place in each.places],
    )


def delete(database: Database, comment_id: int) -> bool:
    """False if there is no such comment, or if its scan has not reached it."""
    with database.writing() as connection:
        deleted = connection.execute(
            "DELETE FROM comments WHERE id = ? AND verdict NOT NULL", [comment_id]
        ).rowcount
    database.empty_log()
    return deleted > 0


def has_view(database: Database, view: str) -> bool:
    with database.reading() as connection:
        found = connection.execute(
            "SELECT 1 FROM queue WHERE decided IN (0, 1) AND view = ? LIMIT 1", [view]
        )
        return found.fetchone() is not None


def waiting(
    database: Database, view: str, order: Order, upload_id: int | None, limit: int, offset: int
) -> list[QueuedComment]:
    with database.reading() as connection:
        found = connection.execute(
            f"""
            SELECT comments.id, text, name AS upload, row, context, verdict FROM (
                SELECT comment_id, margin FROM queue
                WHERE decided = 0 AND view = :view AND (:upload IS NULL OR upload_id = :upload)
                ORDER BY {_ORDERS[order]}, comment_id LIMIT :limit OFFSET :offset
            ) JOIN comments ON comments.id = comment_id LEFT JOIN uploads ON uploads.id = upload_id
            ORDER BY {_ORDERS[order]}, comment_id
            """,
            {"view": view, "upload": upload_id, "limit": limit, "offset": offset},
        )
        return [
            QueuedComment.model_validate(
                {**row, "context": from_json(row["context"]), **from_json(row["verdict"])}
            )
            for row in found
        ]


def counts(database: Database, upload_id: int | None) -> dict[str, int]:
    """How many comments wait in each view."""
    with database.reading() as connection:
        found = connection.execute(
            "SELECT view, count(*) FROM queue"
            " WHERE decided = 0 AND (:upload IS NULL OR upload_id = :upload) GROUP BY view",
            {"upload": upload_id},
        )
        return dict(found.fetchall())


def _brief(verdict: Verdict) -> str:
    scores = {
        name: score
        for name, score in verdict.scores.items()
        if "/" not in name or name in verdict.labels
    }
    return to_json({**verdict.as_dict(), "scores": scores}).decode()
