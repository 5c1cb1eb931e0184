"""Which files are read, and which output each one goes to."""

import os
import sys
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from umbrage.errors import UmbrageError
from umbrage.tables.formats import compression_of, format_of, split_name
from umbrage.tables.rows import Format
from umbrage.tables.source import STANDARD_STREAM

_MARK = ".umbrage"
_LISTED_FILES = 5


@dataclass(frozen=True)
class Task:
    inputs: list[str]
    output: Path | None
    """None is standard output."""
    named_by_user: bool = True

    @property
    def is_file(self) -> bool:
        """Not a pipe or a device, so it can be built aside and resumed."""
        return self.output is not None and (self.output.is_file() or not self.output.exists())


def plan(
    inputs: list[str], output: str | None, form: Format | None, others: list[Path]
) -> list[Task]:
    """`others` are the further files that the scan will write, such as its report."""
    files = {file: below for given in inputs for file, below in _expand(given)}
    several = len(inputs) > 1 or list(files) != inputs
    if output == STANDARD_STREAM or (output is None and STANDARD_STREAM in files):
        tasks = [Task(list(files), None)]
    elif output is None:
        tasks = [Task([file], _default_name(Path(file), form), False) for file in files]
    elif (
        output.endswith(("/", os.sep))
        or Path(output).is_dir()
        or (several and not Path(output).suffix and not Path(output).exists())
    ):
        tasks = [
            Task([file], _default_name(Path(output) / below, form), False)
            for file, below in files.items()
        ]
    else:
        tasks = [Task(list(files), Path(output))]
        _check_suffix(Path(output), form)
    _check_clashes(files, [task.output for task in tasks if task.output and task.is_file] + others)
    for path in [*others, *(task.output for task in tasks if task.output and task.named_by_user)]:
        if path.is_dir() or not path.parent.is_dir():
            cause = "it is a folder" if path.is_dir() else f"there is no folder {path.parent}"
            raise UmbrageError(f"{path} cannot be written: {cause}.\nName another place.")
    return tasks


def passed_over(inputs: list[str]) -> Iterable[str]:
    """A note on each folder that has files in other formats."""
    for folder in filter(Path.is_dir, map(Path, inputs)):
        if names := [path.name for path in _files(folder) if not _is_table(path)]:
            listed = ", ".join(names[:_LISTED_FILES] + ["..."] * (len(names) > _LISTED_FILES))
            yield f"{folder}: Left out files in other formats ({len(names):,}): {listed}"


def _expand(given: str) -> Iterable[tuple[str, Path]]:
    """Each file, with its path below the folder that was named."""
    folder = Path(given)
    if given == STANDARD_STREAM:
        return [(given, Path("input"))]
    if not folder.exists():
        raise UmbrageError(f"{given} does not exist.\nCheck its name and folder.")
    if not folder.is_dir():
        return [(given, Path(folder.name))]
    found = [(str(path), path.relative_to(folder)) for path in _files(folder) if _is_table(path)]
    if not found:
        raise UmbrageError(
            f"{given} holds no CSV, TSV, JSON, Parquet, xlsx or text file.\nName a file instead."
        )
    return found


def _files(folder: Path) -> list[Path]:
    return [
        path
        for path in sorted(folder.rglob("*"))
        if path.is_file()
        # Hidden files, Excel's lock files, and the results of earlier scans.
        and not any(part.startswith((".", "~$")) for part in path.relative_to(folder).parts)
        and not split_name(path.name)[0].endswith(_MARK)
    ]


def _is_table(path: Path) -> bool:
    return bool(format_of(path.name) or compression_of(path.name))


def _default_name(source: Path, form: Format | None) -> Path:
    stem, suffix, packing = split_name(source.name)
    if form is None and suffix.lower() in ("", ".txt", ".xlsm"):
        # A compressed file with no other suffix is most often a dump in JSON Lines.
        form = "xlsx" if suffix.lower() == ".xlsm" else "jsonl" if packing and not suffix else "csv"
    if form in ("xlsx", "parquet"):
        packing = ""
    return source.with_name(f"{stem}{_MARK}{f'.{form}' if form else suffix}{packing}")


def _check_suffix(output: Path, form: Format | None) -> None:
    unknown = Path(split_name(output.name)[0]).suffix
    if unknown and not form and not format_of(output.name):
        raise UmbrageError(
            f"{output} ends in {unknown}, which is not a format that Umbrage writes.\n"
            "Use .csv, .tsv, .jsonl, .json, .parquet or .xlsx, or give --output-format."
        )


def _check_clashes(inputs: Iterable[str], outputs: list[Path]) -> None:
    """Files are compared by identity, which sees through links."""
    statuses = (
        os.fstat(sys.stdin.fileno()) if name == STANDARD_STREAM else Path(name).stat()
        for name in inputs
    )
    read = {(status.st_dev, status.st_ino) for status in statuses}
    written = set()
    for output in outputs:
        if output.exists() and (output.stat().st_dev, output.stat().st_ino) in read:
            raise UmbrageError(
                f"{output} is an input, and would be overwritten.\nName another output."
            )
        if output.resolve() in written:
            raise UmbrageError(
                f"Two results would both be written to {output}.\n"
                "Scan the files one by one, or into one file with -o."
            )
        written.add(output.resolve())
