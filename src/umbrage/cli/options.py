"""Options that several commands share."""

from pathlib import Path
from typing import Annotated

import typer

Model = Annotated[
    Path | None,
    typer.Option("--model", metavar="DIR", help="A model folder. Default: the bundled model."),
]
Threads = Annotated[
    int | None, typer.Option("--threads", min=1, metavar="N", help="Default: one for each core.")
]
PolicyFile = Annotated[
    Path | None,
    typer.Option("--policy", metavar="FILE.toml", help="Your own thresholds and terms."),
]
Language = Annotated[
    str | None,
    typer.Option(
        "--language", metavar="CODE", help="The texts' language, such as en. Default: a guess."
    ),
]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON.")]
