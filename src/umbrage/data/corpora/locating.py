"""Find a corpus's files, wherever in the data folder their owner keeps them."""

from glob import escape
from pathlib import Path

from umbrage.errors import UmbrageError

_DEEPEST = 3


class MissingFileError(UmbrageError):
    pass


def find(folder: Path, path: Path) -> Path:
    """At `path`, or else by its name, in which `*` stands for anything."""
    if (folder / path).exists():
        return folder / path
    name = "*".join(map(escape, path.name.split("*")))
    for depth in range(_DEEPEST) if name and not path.is_absolute() else ():
        found = sorted(filter(Path.is_file, folder.glob("*/" * depth + name)))
        if len(found) > 1:
            raise UmbrageError(
                f"Several files could be {path}: {', '.join(map(str, found))}.\n"
                "Give the corpus's `path` exactly."
            )
        if found:
            return found[0]
    raise MissingFileError(f"{folder / path} is missing.")


def find_companion(path: Path, name: str) -> Path:
    """Another file of the corpus whose main file or folder is `path`."""
    return find(path if path.is_dir() else path.parent, Path(name))
