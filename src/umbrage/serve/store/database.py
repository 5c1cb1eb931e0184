"""Open the file, and lend connections to it."""

import sqlite3
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from umbrage.errors import UmbrageError

SCHEMA_VERSION = 1
_APPLICATION_ID = int.from_bytes(b"Umbr")
_BUSY_SECONDS = 10
# Room for the queue's indexes. In the default 2 MB, one transaction writes a page many times over.
_WRITER_CACHE_KB = 32_000


class Database:
    def __init__(self, path: Path) -> None:
        self._path = path.absolute()
        # SQLite's own wait for a lock polls, and a busy scan could keep a decision out for seconds.
        self._writer = threading.Lock()
        # Held by whoever is next, so that a writer in a loop cannot take the lock back first.
        self._next_writer = threading.Lock()
        try:
            if not path.exists():
                path.touch(mode=0o600)
            self._connection = self._connect()
            self._prepare()
        except (OSError, sqlite3.Error) as error:
            raise UmbrageError(
                f"The database {path} cannot be opened: {getattr(error, 'strerror', error)}.\n"
                "Name another file with --db."
            ) from error

    def close(self) -> None:
        with self._writer:
            self._connection.close()

    @contextmanager
    def reading(self) -> Iterator[sqlite3.Connection]:
        """A snapshot, which no writer waits for."""
        with closing(self._connect()) as connection:
            connection.execute("BEGIN")
            yield connection

    @contextmanager
    def writing(self) -> Iterator[sqlite3.Connection]:
        """One transaction, which is on the disk when the block ends."""
        with self._next_writer:
            self._writer.acquire()
        try:
            with self._connection as connection:
                connection.execute("BEGIN IMMEDIATE")
                yield connection
        finally:
            self._writer.release()

    def empty_log(self) -> None:
        """Until then, what was deleted can still be read in the write-ahead log."""
        with self._writer:
            self._connection.execute("PRAGMA wal_checkpoint(TRUNCATE)")

    def _connect(self) -> sqlite3.Connection:
        connection = sqlite3.connect(
            self._path, _BUSY_SECONDS, isolation_level=None, check_same_thread=False
        )
        connection.row_factory = sqlite3.Row
        return connection

    def _prepare(self) -> None:
        owner, version, tables = self._connection.execute(
            "SELECT *, (SELECT count(*) FROM sqlite_master)"
            " FROM pragma_application_id, pragma_user_version"
        ).fetchone()
        if tables and owner != _APPLICATION_ID:
            raise sqlite3.DatabaseError("it belongs to another program")
        if version > SCHEMA_VERSION:
            raise UmbrageError(
                f"The database {self._path} has schema version {version}, and this Umbrage reads "
                f"up to {SCHEMA_VERSION}.\nUpgrade Umbrage."
            )
        self._connection.executescript(
            "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL;"
            "PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON;"
            f"PRAGMA cache_size = -{_WRITER_CACHE_KB};"
        )
        if not tables:
            schema = Path(__file__).with_name("schema.sql").read_text("utf-8")
            self._connection.executescript(
                f"BEGIN; {schema} PRAGMA application_id = {_APPLICATION_ID};"
                f"PRAGMA user_version = {SCHEMA_VERSION}; COMMIT;"
            )
