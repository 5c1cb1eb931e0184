"""What `umbrage scan` shows: its progress, its rows on a terminal, and its closing summary."""

import io
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO, Any, cast

import typer
from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeRemainingColumn
from rich.table import Table
from rich.text import Text

from umbrage.batch.destination import CARRY_ON
from umbrage.batch.job import Watch
from umbrage.batch.summary import Summary, Totals
from umbrage.cli.terminal import printable
from umbrage.errors import UmbrageError
from umbrage.tables.writing import Style

_SHOWN_GROUPS = 15
_LONGEST_VALUE = 40
_BAR_WIDTH = 24
_INTERRUPTED = 130
_BETWEEN_LAYOUT = re.compile(r"[^\t\n]+")


class _Terminal(io.RawIOBase):
    """Rows for a screen. Each write is whole rows, so no character is cut in two."""

    def __init__(self, screen: IO[bytes]) -> None:
        self._screen = screen

    def write(self, rows: Any) -> int:
        shown = _BETWEEN_LAYOUT.sub(lambda found: printable(found[0]), rows.decode())
        self._screen.write(shown.encode())
        self._screen.flush()
        return len(rows)


def guard_terminal(stream: IO[bytes], style: Style) -> IO[bytes]:
    if not stream.isatty():
        return stream
    if style.format in ("parquet", "xlsx"):
        raise UmbrageError(f"A terminal cannot show {style.format}.\nName a file with -o.")
    return cast(IO[bytes], _Terminal(stream))


@contextmanager
def progress(to_files: bool) -> Iterator[Watch]:
    bar = Progress(
        TextColumn("{task.description}", markup=False),
        BarColumn(),
        TaskProgressColumn(),
        TextColumn("{task.fields[rows]:,} rows"),
        TimeRemainingColumn(),
        console=Console(stderr=True),
        refresh_per_second=4,
        transient=True,
        redirect_stdout=False,
        disable=not sys.stderr.isatty() or (sys.stdout.isatty() and not to_files),
    )
    task = bar.add_task("", total=None, rows=0)

    def watch(name: str, rows: int, share: float | None) -> None:
        # Reading runs ahead of scoring, so a full bar would promise too much.
        total, done = (None, 0.0) if share is None else (1.0, min(share, 0.99))
        bar.update(task, description=_short(name), total=total, completed=done, rows=rows)

    try:
        with bar:
            yield watch
    except KeyboardInterrupt:
        typer.echo(f"Stopped. {CARRY_ON}" if to_files else "Stopped.", err=True)
        raise typer.Exit(_INTERRUPTED) from None


def print_summary(summary: Summary, only_flagged: bool, to_stderr: bool) -> None:
    console = Console(stderr=to_stderr, markup=False, highlight=False, emoji=False, soft_wrap=True)
    share = f" ({summary.flagged / summary.rows:.1%})" if summary.rows else ""
    unchecked = f", {summary.unchecked:,} not checked" if summary.unchecked else ""
    rows = f"{summary.rows:,} row{'s' * (summary.rows != 1)}"
    console.print(f"Scanned {rows}: {summary.flagged:,} flagged{share}{unchecked}.", style="bold")
    if summary.rows:
        found = [(label, count) for label, count in summary.by_label() if count]
        for heading, counts in (("label", found), ("status", summary.statuses.most_common())):
            if counts:
                console.print("", _counts(heading, counts, summary.rows, console), sep="\n")
        for column, totals in summary.totals.items():
            console.print("", _totals(column, totals), sep="\n")
        console.print()
    for note in dict.fromkeys(summary.notes):
        console.print(printable(note), style="dim")
    if summary.statuses["unsupported_language"]:
        console.print("Rows in other languages may hold abuse. --language overrides the guess.")
    if only_flagged and summary.unchecked:
        console.print("--only-flagged left out the rows that were not checked.", style="yellow")
    for path in summary.outputs:
        console.print(printable(f"Wrote {path}"))


def _counts(heading: str, counts: list[tuple[str, int]], rows: int, console: Console) -> Table:
    table = _table(heading, "rows", "share")
    table.add_column(style="magenta")
    block = "#" if console.options.ascii_only else "▇"
    for name, count in counts:
        bar = block * round(_BAR_WIDTH * count / rows)
        table.add_row(Text(_short(name)), f"{count:,}", f"{count / rows:.1%}", bar)
    return table


def _totals(column: str, totals: Totals) -> Table:
    table = _table(column, "rows", "flagged", "share", "not checked")
    for value in totals.ranked(_SHOWN_GROUPS):
        rows, flagged = totals.rows[value], totals.flagged[value]
        figures = (
            f"{rows:,}",
            f"{flagged:,}",
            f"{flagged / rows:.1%}",
            f"{totals.unchecked[value]:,}",
        )
        table.add_row(Text(_short(value) or "(blank)"), *figures)
    if (more := len(totals.rows) - _SHOWN_GROUPS) > 0:
        table.caption = f" and {more:,} more, which --totals FILE lists"
    return table


def _table(heading: str, *figures: str) -> Table:
    table = Table(box=None, header_style="dim", caption_justify="left")
    table.add_column(Text(_short(heading)), min_width=20)
    for figure in figures:
        table.add_column(figure, justify="right", min_width=7)
    return table


def _short(text: str) -> str:
    return printable(text if len(text) <= _LONGEST_VALUE else f"{text[:_LONGEST_VALUE]}...")
