"""Remember finished rows, so that a scan that was cut off does not score them again."""

import hashlib
import json
import sqlite3
import time
from collections import deque
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path

from umbrage.batch.outcomes import Assess, Outcome
from umbrage.errors import UmbrageError

_SAVE_SECONDS = 1.0
_PAGE_ROWS = 1000


class Journal:
    """Each row's outcome beside a hash of its text, which is how a changed input is noticed.

    SQLite makes every save atomic, and its lock keeps two scans off one output.
    """

    def __init__(self, path: Path, fingerprint: str, notes: list[str]) -> None:
        self.reused = 0
        self.rows = 0
        self._notes = notes
        self._unsaved: list[tuple[int, bytes, str]] = []
        self._saved_at = time.monotonic()
        try:
            self._open(path, fingerprint)
        except sqlite3.DatabaseError as error:
            self._store.close()
            if error.sqlite_errorcode == sqlite3.SQLITE_BUSY:
                raise UmbrageError(
                    "Another scan is writing the same output.\n"
                    "Wait for it, or name another output with -o."
                ) from error
            if isinstance(error, sqlite3.OperationalError):
                raise
            notes.append("The saved work was damaged, so the scan started again.")
            path.unlink()
            self._open(path, fingerprint)

    def outcomes(self, texts: Iterable[str], assess: Assess) -> Iterator[Outcome]:
        """One for each text: the saved ones while the texts match, then those of `assess`."""
        texts = iter(texts)
        for (digest, saved), text in zip(self._saved(), texts, strict=False):
            if digest != _digest(text):
                self._notes.append(
                    f"The input has changed, so it was scored again from row {self.rows + 1:,}."
                )
                self._store.execute("DELETE FROM outcomes WHERE row >= ?", [self.rows])
                texts = chain([text], texts)
                break
            self.rows += 1
            self.reused += 1
            yield Outcome(*json.loads(saved))
        digests: deque[bytes] = deque()
        for outcome in assess(_digesting(texts, digests)):
            self._unsaved.append((self.rows, digests.popleft(), json.dumps(outcome)))
            self.rows += 1
            if time.monotonic() - self._saved_at > _SAVE_SECONDS:
                self.save()
            yield outcome
        self.save()

    def is_empty(self) -> bool:
        return self._store.execute("SELECT 1 FROM outcomes LIMIT 1").fetchone() is None

    def save(self) -> None:
        # Ctrl-C between the commit and the clearing would save these rows a second time.
        with self._store:
            self._store.executemany("REPLACE INTO outcomes VALUES (?, ?, ?)", self._unsaved)
        self._unsaved.clear()
        self._saved_at = time.monotonic()

    def close(self) -> None:
        self._store.close()

    def _open(self, path: Path, fingerprint: str) -> None:
        self._store = sqlite3.connect(path, timeout=0)
        self._store.executescript(
            "PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE;"
            "CREATE TABLE IF NOT EXISTS job (fingerprint TEXT);"
            "CREATE TABLE IF NOT EXISTS outcomes (row INTEGER PRIMARY KEY, digest BLOB, json TEXT);"
        )
        with self._store:
            if self._store.execute("SELECT fingerprint FROM job").fetchone() != (fingerprint,):
                if self._store.execute("DELETE FROM outcomes").rowcount:
                    self._notes.append(
                        "The model or the settings have changed, so the scan started again."
                    )
                self._store.execute("DELETE FROM job")
                self._store.execute("INSERT INTO job VALUES (?)", [fingerprint])

    def _saved(self) -> Iterator[tuple[bytes, str]]:
        query = "SELECT digest, json FROM outcomes WHERE row >= ? ORDER BY row LIMIT ?"
        while page := self._store.execute(query, [self.rows, _PAGE_ROWS]).fetchall():
            yield from page


def _digesting(texts: Iterable[str], digests: deque[bytes]) -> Iterator[str]:
    for text in texts:
        digests.append(_digest(text))
        yield text


def _digest(text: str) -> bytes:
    return hashlib.blake2b(text.encode(errors="surrogatepass"), digest_size=12).digest()
