"""The `umbrage` program. Command files import their heavy parts late, so that it starts quickly."""

import io
import sys
from typing import Annotated

import typer

from umbrage.cli.audit import audit
from umbrage.cli.calibrate import calibrate
from umbrage.cli.check import check
from umbrage.cli.evaluate import evaluate
from umbrage.cli.recipes import distil, recipes
from umbrage.cli.scan import scan
from umbrage.cli.serve import serve
from umbrage.cli.terminal import printable
from umbrage.cli.train import train
from umbrage.errors import UmbrageError

# A traceback with local variables would print users' comments.
app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)
app.command()(check)
app.command()(scan)
app.command()(train)
app.add_typer(recipes, name="recipes")
app.command()(distil)
app.command()(evaluate)
app.command()(calibrate)
app.command()(audit)
app.command()(serve)


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        typer.echo(f"umbrage {version('umbrage')}")
        raise typer.Exit


@app.callback()
def _umbrage(
    _version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Show the version.")
    ] = False,
) -> None:
    """Find abusive comments, and say what kind of abuse each is."""


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        # A comment's emoji must not crash a terminal that cannot show it.
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        app(prog_name="umbrage")
    except UmbrageError as error:
        sys.exit("\n".join(map(printable, str(error).split("\n"))))
    except OSError as error:
        place = f"{error.filename}: " if error.filename else ""
        sys.exit(printable(f"{place}{error.strerror or error}."))
