"""Hold rows on disk until all have been seen."""

import pickle
import sqlite3
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

Cells = dict[str, Any]


@contextmanager
def spooled(rows: Iterable[tuple[float, Cells]], folder: Path | None) -> Iterator[Iterator[Cells]]:
    """The rows by rising rank, and in their own order where ranks are equal."""
    with (
        tempfile.TemporaryDirectory(prefix=".umbrage-", dir=folder) as private,
        closing(sqlite3.connect(Path(private) / "rows")) as store,
    ):
        store.executescript(
            "PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF;"
            "CREATE TABLE rows (rank REAL, cells BLOB); CREATE INDEX ranks ON rows (rank);"
        )
        # Only what this call has pickled is ever unpickled.
        pickled = ((rank, pickle.dumps(cells)) for rank, cells in rows)
        store.executemany("INSERT INTO rows VALUES (?, ?)", pickled)
        stored = store.execute("SELECT cells FROM rows ORDER BY rank, rowid")
        yield (pickle.loads(cells) for (cells,) in stored)
