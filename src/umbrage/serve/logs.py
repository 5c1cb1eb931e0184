"""Report a failure without what it was working on."""

import logging
import sqlite3
import traceback

_log = logging.getLogger("uvicorn.error")


def log_failure(doing: str, error: Exception) -> None:
    # An exception's message may quote a comment or a key. These two kinds never do.
    cause = error if isinstance(error, sqlite3.OperationalError) else getattr(error, "strerror", "")
    frames = "".join(traceback.format_tb(error.__traceback__))
    _log.error("%s failed: %s %s\n%s", doing, type(error).__name__, cause, frames)
