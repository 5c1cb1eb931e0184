"""Find and read recipes."""

import tomllib
from pathlib import Path

from pydantic import ValidationError

from umbrage.errors import UmbrageError
from umbrage.recipe.schema import Recipe
from umbrage.schema import list_faults

BUILT_IN = Path(__file__).parent / "builtin"


def built_in_recipes() -> dict[str, Path]:
    return {path.stem: path for path in sorted(BUILT_IN.glob("*.toml"))}


def find_recipe(name: str) -> Path:
    """A built-in recipe by its name, or a TOML file."""
    path = built_in_recipes().get(name, Path(name))
    if not path.is_file():
        raise UmbrageError(
            f"There is no recipe or file named {name}.\n"
            f"Built-in recipes: {', '.join(built_in_recipes())}."
        )
    return path


def load_recipe(name: str) -> Recipe:
    path = find_recipe(name)
    try:
        settings = tomllib.loads(path.read_text("utf-8-sig"))
        recipe = Recipe.model_validate(settings)
    except ValidationError as error:
        raise UmbrageError(f"{path} has faults:\n{list_faults(error)}") from error
    except ValueError as error:
        raise UmbrageError(f"{path} is not valid TOML: {error}") from error
    data = tuple(
        corpus.model_copy(update={"path": path.parent.resolve() / corpus.path})
        if str(written["path"]).startswith("./")
        else corpus
        for corpus, written in zip(recipe.data, settings.get("data", ()), strict=True)
    )
    return recipe.model_copy(update={"data": data})
