"""What people decided, on the review page or through `suggestscore`."""

import json
import sqlite3
from collections.abc import Iterator, Mapping
from itertools import groupby
from operator import attrgetter

from pydantic import BaseModel, Field

from umbrage.serve.store.database import Database

ABUSIVE = "toxicity"
"""The label that holds "abusive or fine". A model trained on it can answer for TOXICITY."""


class Decision(BaseModel):
    id: int
    comment_id: int | None
    text: str
    labels: dict[str, bool] = Field(description="A label that is left out was not decided.")
    origin: str = Field(description="An upload's name, `api` or `suggestscore`.")
    row: int | None
    decided_at: str


def on_text(database: Database, text: str, labels: Mapping[str, bool], origin: str) -> Decision:
    with database.writing() as connection:
        [fields] = connection.execute(
            "INSERT INTO decisions (text, labels, origin) VALUES (?, ?, ?) RETURNING *",
            [text, json.dumps(labels), origin],
        )
    return _decision(fields)


def on_comment(database: Database, comment_id: int, labels: Mapping[str, bool]) -> Decision | None:
    """Replaces any earlier decision on it. None if the queue has no such comment."""
    with database.writing() as connection:
        if not connection.execute(
            "UPDATE queue SET decided = 1 WHERE comment_id = ?", [comment_id]
        ).rowcount:
            return None
        [fields] = connection.execute(
            """
            INSERT OR REPLACE INTO decisions (comment_id, text, labels, origin, row)
            SELECT comments.id, text, ?, coalesce(name, 'api'), row
            FROM comments LEFT JOIN uploads ON uploads.id = upload_id WHERE comments.id = ?
            RETURNING *
            """,
            [json.dumps(labels), comment_id],
        )
    return _decision(fields)


def undo(database: Database, decision_id: int) -> bool:
    """Its comment goes back in the queue. False if there is no such decision."""
    with database.writing() as connection:
        deleted = connection.execute(
            "DELETE FROM decisions WHERE id = ? RETURNING comment_id", [decision_id]
        ).fetchall()
        connection.executemany("UPDATE queue SET decided = 0 WHERE comment_id = ?", deleted)
    return bool(deleted)


def count(database: Database) -> int:
    with database.reading() as connection:
        return int(connection.execute("SELECT count(*) FROM decisions").fetchone()[0])


def latest(database: Database, limit: int, offset: int) -> list[Decision]:
    with database.reading() as connection:
        found = connection.execute(
            "SELECT * FROM decisions ORDER BY id DESC LIMIT ? OFFSET ?", [limit, offset]
        )
        return [_decision(fields) for fields in found]


def by_text(database: Database) -> Iterator[Decision]:
    """One for each text, in which the last word on each label stands."""
    with database.reading() as connection:
        found = connection.execute(
            "SELECT * FROM decisions ORDER BY max(id) OVER (PARTITION BY text), id"
        )
        for _, group in groupby(map(_decision, found), attrgetter("text")):
            labels: dict[str, bool] = {}
            for decision in group:
                # A changed mind also takes back what the first answer implied.
                if decision.labels.get(ABUSIVE, labels.get(ABUSIVE)) != labels.get(ABUSIVE):
                    labels.clear()
                labels |= decision.labels
            yield decision.model_copy(update={"labels": labels})


def _decision(fields: sqlite3.Row) -> Decision:
    return Decision.model_validate({**fields, "labels": json.loads(fields["labels"])})
