"""Where one output is built: a hidden folder beside it, until it is whole."""

import os
import shutil
import sqlite3
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import IO

from umbrage.batch.journal import Journal
from umbrage.errors import UmbrageError

CARRY_ON = "The finished rows are kept, and the same command carries on from there."


@dataclass(frozen=True)
class Destination:
    file: IO[bytes]
    journal: Journal | None = None
    scratch: Path | None = None


def work_folder(output: Path) -> Path:
    real = output.resolve()
    return real.with_name(f".{real.name}.unfinished")


@contextmanager
def building(
    output: Path, inputs: list[str], fingerprint: str, notes: list[str]
) -> Iterator[Destination]:
    """The journal outlives the block, since a later file of the same scan may yet fail."""
    folder = work_folder(output)
    folder.mkdir(mode=0o700, exist_ok=True)
    journal = Journal(folder / "journal.sqlite", fingerprint, notes)
    scratch, keep = folder / "scratch", True
    try:
        shutil.rmtree(scratch, ignore_errors=True)
        scratch.mkdir()
        with (scratch / "output").open("wb") as file:
            yield Destination(file, journal, scratch)
            file.flush()
            os.fsync(file.fileno())
        keep_private(scratch / "output", [output, *map(Path, inputs)])
        (scratch / "output").replace(output.resolve())
    finally:
        # On a full disk, this frees the room in which the journal is saved.
        shutil.rmtree(scratch, ignore_errors=True)
        with suppress(sqlite3.Error):
            journal.save()
            keep = not journal.is_empty()
        journal.close()
        if not keep:
            shutil.rmtree(folder)


@contextmanager
def disk_errors(output: Path | None) -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:
        raise
    except (OSError, sqlite3.OperationalError) as error:
        cause = getattr(error, "strerror", None) or error
        kept = f" {CARRY_ON}" if output and work_folder(output).exists() else ""
        raise UmbrageError(
            f"{output or 'The output'} could not be written: {cause}.\n"
            f"Check the free space and the permissions there, or name another place with -o.{kept}"
        ) from error


def keep_private(file: Path, models: list[Path]) -> None:
    """Whoever could not read the input, or the file that is replaced, cannot read this one."""
    mode = stat.S_IMODE(file.stat().st_mode)
    for model in models:
        if model.is_file():
            mode &= model.stat().st_mode | 0o700
    # Some file systems have no permissions.
    with suppress(OSError):
        file.chmod(mode)
