"""`umbrage train`."""

from pathlib import Path
from typing import Annotated

import typer

from umbrage.errors import needs_extra


def train(
    recipe: Annotated[str, typer.Option(metavar="NAME|FILE.toml")],
    data: Annotated[Path, typer.Option(metavar="DIR")],
    output: Annotated[Path, typer.Option("-o", "--output", metavar="DIR")],
) -> None:
    """Train a detector."""
    with needs_extra("train", "Training"):
        from umbrage.data.corpora import read_corpora
        from umbrage.recipe.loading import load_recipe
        from umbrage.workflow.run import run_recipe

    settings = load_recipe(recipe)
    run_recipe(settings, read_corpora(settings, data), output)
