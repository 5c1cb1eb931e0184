"""Options for the commands that read a file, for when its form cannot be worked out."""

from typing import Annotated

import typer

PANEL = "Reading"


def _one_character(separator: str | None) -> str | None:
    separator = "\t" if separator in ("tab", "\\t") else separator
    if separator is not None and (len(separator) != 1 or separator in '"\r\n '):
        raise typer.BadParameter("give one character, such as ';', or the word tab")
    return separator


Encoding = Annotated[
    str | None,
    typer.Option("--encoding", metavar="NAME", help="Such as cp1251.", rich_help_panel=PANEL),
]
Separator = Annotated[
    str | None,
    typer.Option(
        "--separator",
        metavar="CHAR",
        callback=_one_character,
        help="Such as ';', or tab.",
        rich_help_panel=PANEL,
    ),
]
Header = Annotated[
    bool | None,
    typer.Option(
        "--header/--no-header",
        help="Whether the first row names the columns.",
        show_default=False,
        rich_help_panel=PANEL,
    ),
]
Sheet = Annotated[
    str | None,
    typer.Option(
        "--sheet",
        metavar="NAME",
        help="A workbook's sheet, or a list in a JSON object.",
        rich_help_panel=PANEL,
    ),
]
