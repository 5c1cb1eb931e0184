"""Options of the commands that read a labelled file."""

from pathlib import Path
from typing import Annotated

import typer

LabelledFile = Annotated[
    Path, typer.Argument(metavar="FILE", help="Comments with your labels, in any format of `scan`.")
]
LabelColumns = Annotated[
    list[str] | None,
    typer.Option(
        "--label-column", metavar="NAME", help="Your labels. Repeat for one column per label."
    ),
]
TextColumn = Annotated[
    str | None,
    typer.Option("--text-column", metavar="NAME", help="Default: found by name and content."),
]
Negative = Annotated[
    list[str] | None,
    typer.Option("--negative", metavar="VALUE", help='The label that means "fine", if unclear.'),
]
SplitColumn = Annotated[
    str | None,
    typer.Option(
        "--split-column", metavar="NAME", help="Holds train, dev or test. Default: 'split'."
    ),
]
LabelMap = Annotated[
    list[str] | None,
    typer.Option(
        "--map",
        metavar="YOURS=MODEL'S",
        help="Match your label to labels of the model, to 'flagged' or to 'fine'. Repeatable.",
    ),
]
Rows = Annotated[
    str | None,
    typer.Option("--split", metavar="train|dev|test|all", help="Which of the file's rows to use."),
]
