"""One reader for each corpus that a recipe can name."""

from collections.abc import Callable
from pathlib import Path

from umbrage.data.corpora.lines import read_lines
from umbrage.data.corpora.open_corpora import read_open_corpora
from umbrage.data.examples import Example
from umbrage.errors import UmbrageError
from umbrage.labels import LabelTree
from umbrage.recipe.schema import Corpus, Recipe

READERS: dict[str, Callable[[Path, Corpus, LabelTree], list[Example]]] = {
    "lines": read_lines,
    "open": read_open_corpora,
}


def read_corpora(recipe: Recipe, folder: Path) -> list[Example]:
    paths = [folder / corpus.path for corpus in recipe.data]
    if missing := [str(path) for path in paths if not path.exists()]:
        raise UmbrageError(
            f"The recipe needs files that are missing: {', '.join(missing)}.\n"
            "Name the folder that holds them with --data."
        )
    return [
        example
        for corpus, path in zip(recipe.data, paths, strict=True)
        for example in READERS[corpus.corpus](path, corpus, recipe.task)
    ]
