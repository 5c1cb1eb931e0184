"""Where a model folder is built: beside its final place, with the checkpoints that resume it."""

import errno
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from umbrage.errors import UmbrageError

_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


@dataclass(frozen=True)
class Site:
    folder: Path
    checkpoints: Path


def check_output(output: Path, needed_bytes: int = 0) -> None:
    """Refuse a place that would fail only after the long work."""
    if os.path.lexists(output):
        raise UmbrageError(f"{output} already exists.\nName a new folder with -o, or remove it.")
    parent = next(folder for folder in output.absolute().parents if folder.exists())
    if not parent.is_dir() or not os.access(parent, os.W_OK):
        raise UmbrageError(
            f"{parent} is not a folder that you can write to.\nName another with -o."
        )
    reusable = sum(file.stat().st_size for file in _checkpoints(output).glob("*.pt"))
    if (free := shutil.disk_usage(parent).free) + reusable < needed_bytes:
        raise UmbrageError(
            f"Training needs about {needed_bytes / 1e6:,.0f} MB of disk space for its checkpoints, "
            f"and {parent} has {free / 1e6:,.0f} MB free.\n"
            "Free some space, or name a folder on another disk with -o."
        )


@contextmanager
def building(output: Path) -> Iterator[Site]:
    """`output` appears whole or not at all. Until then the checkpoints stay, so a rerun resumes."""
    check_output(output)
    checkpoints = _checkpoints(output)
    draft = checkpoints / "draft"
    try:
        shutil.rmtree(draft, ignore_errors=True)
        draft.mkdir(parents=True)
        yield Site(draft, checkpoints)
        draft.rename(output)
    except OSError as error:
        if error.errno not in _NO_ROOM:
            raise
        raise UmbrageError(
            f"The disk has no space left for {output} ({error.strerror}).\n"
            "Free some space and run the same command again: it resumes from its last checkpoint."
        ) from error
    finally:
        shutil.rmtree(draft, ignore_errors=True)
        if checkpoints.is_dir() and not any(checkpoints.iterdir()):
            checkpoints.rmdir()
    shutil.rmtree(checkpoints, ignore_errors=True)


def _checkpoints(output: Path) -> Path:
    return output.with_name(f"{output.name}.umbrage-checkpoints")
