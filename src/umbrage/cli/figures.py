"""Print figures on a terminal."""

import math
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING

import typer

from umbrage.cli.terminal import printable

if TYPE_CHECKING:
    from umbrage.evaluate.bootstrap import Estimate

_UNLIMITED = 1000


def figure(value: float | None, form: str = ".3f") -> str:
    return "-" if value is None or math.isnan(value) else format(value, form)


def with_interval(estimate: "Estimate", form: str = ".3f") -> str:
    if math.isnan(estimate.value):
        return "-"
    return f"{estimate.value:{form}} ({estimate.low:{form}} to {estimate.high:{form}})"


def print_table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    """The first column holds names, and the others figures."""
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    for at, title in enumerate(header):
        table.add_column(Text(printable(title)), justify="right" if at else "left", overflow="fold")
    for row in rows:
        table.add_row(*(Text(printable(cell)) for cell in row))
    Console(width=None if sys.stdout.isatty() else _UNLIMITED).print(table, "")


def print_lines(lines: Iterable[str]) -> None:
    for line in lines:
        typer.echo(printable(line))


@contextmanager
def working(message: str) -> Iterator[None]:
    """A spinner, on a terminal only."""
    from rich.console import Console

    with Console(stderr=True, quiet=not sys.stderr.isatty()).status(message):
        yield
