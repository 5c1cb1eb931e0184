"""Find and read recipes."""

import copy
import tomllib
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from umbrage.errors import UmbrageError
from umbrage.recipe.references import reference_faults
from umbrage.recipe.schema import Recipe
from umbrage.recipe.settings import Settings, assign, expand_members, inherit, merge, table
from umbrage.schema import list_faults

Place = tuple[int | str, ...]
BUILT_IN = Path(__file__).parent / "builtin"
_PATH_KEYS = ("path", "model", "encoder", "vectors", "wordnet")


@dataclass(frozen=True)
class Draft:
    """A recipe that may have faults."""

    name: str
    settings: Settings
    """As many of them as are sound."""
    recipe: Recipe | None
    faults: list[str]

    def checked(self, other_faults: Sequence[str] = ()) -> Recipe:
        faults = [*self.faults, *other_faults]
        if faults or self.recipe is None:
            lines = (fault.replace("\n", "\n    ") for fault in dict.fromkeys(faults))
            raise UmbrageError("\n  ".join([f"The recipe {self.name} cannot run:", *lines]))
        return self.recipe


def built_in_recipes() -> dict[str, Path]:
    return dict(sorted((path.stem, path) for path in BUILT_IN.glob("*.toml")))


def find_recipe(name: str, folder: Path = Path()) -> Path:
    """A built-in recipe by its name, or a TOML file."""
    path = built_in_recipes().get(name, folder / name)
    if not path.is_file():
        raise UmbrageError(
            f"There is no recipe or file named {name}.\n"
            f"Built-in recipes: {', '.join(built_in_recipes())}."
        )
    return path


def read_settings(path: Path, extended_by: tuple[Path, ...] = ()) -> Settings:
    """The file's settings, over those of the recipes that it `extends`."""
    if path.resolve() in extended_by:
        raise UmbrageError(f"{path} extends itself.\nChange its `extends`.")
    try:
        settings = _anchored(tomllib.loads(path.read_text("utf-8-sig")), path.parent.resolve())
    except ValueError as error:
        raise UmbrageError(f"{path} is not valid TOML: {error}") from error
    if path.with_suffix(".md").is_file():
        settings.setdefault("card", path.with_suffix(".md").read_text("utf-8-sig"))
    bases = settings.pop("extends", [])
    merged: Settings = {}
    for base in bases if isinstance(bases, list) else [bases]:
        found = find_recipe(str(base), path.parent)
        merged = merge(merged, read_settings(found, (*extended_by, path.resolve())))
    return dict(merge(merged, settings))


def draft_recipe(name: str, profiles: Sequence[str] = (), changes: Sequence[str] = ()) -> Draft:
    return draft_settings(name, read_settings(find_recipe(name)), profiles, changes)


def draft_settings(
    name: str, settings: Settings, profiles: Sequence[str], changes: Sequence[str]
) -> Draft:
    """Apply profiles, then templates, then `key=value` changes, and gather every fault."""
    settings = dict(settings)
    faults: list[str] = []
    offered = table(settings.pop("profiles", {}), "profiles", faults)
    for profile in profiles:
        if profile not in ("full", *offered):
            faults.append(f"--profile {profile}: it has only {', '.join(['full', *offered])}")
        changed = table(offered.get(profile, {}), f"profiles.{profile}", faults)
        settings = merge(settings, inherit(changed, offered, "profiles", faults))
    settings = expand_members(settings, faults)
    for change in changes:
        try:
            settings = assign(settings, change)
        except UmbrageError as error:
            faults.append(f"--set {change}: {error}")
    recipe = None
    try:
        recipe = Recipe.model_validate(settings)
    except ValidationError as error:
        causes = _causes(error)
        faults += _without_repeats(causes)
        # What is left can still be checked for names that refer to nothing.
        settings = _without(settings, list(causes))
        with suppress(ValidationError):
            recipe = Recipe.model_validate(settings)
    return Draft(name, settings, recipe, [*faults, *(reference_faults(recipe) if recipe else ())])


def _anchored(value: Any, folder: Path, key: str = "") -> Any:
    """Paths that start with `./` are beside the recipe."""
    if isinstance(value, dict):
        return {name: _anchored(each, folder, name) for name, each in value.items()}
    if isinstance(value, list):
        return [_anchored(each, folder) for each in value]
    beside = key in _PATH_KEYS and isinstance(value, str) and value.startswith("./")
    return str(folder / value) if beside else value


def _causes(error: ValidationError) -> dict[Place, str]:
    """A list whose items all have faults is also called too short, which says nothing new."""
    places = [fault["loc"] for fault in error.errors()]
    holders = {place[:length] for place in places for length in range(len(place))}
    lines = zip(places, list_faults(error).splitlines(), strict=False)
    return {place: line.strip() for place, line in lines if place not in holders}


def _without_repeats(causes: dict[Place, str]) -> list[str]:
    """A fault in a template or a `--set` recurs in every member. Name its first place."""
    first: dict[tuple[Place, str], str] = {}
    for place, line in causes.items():
        in_a_member = place[:1] == ("members",)
        first.setdefault((place[2:] if in_a_member else place, line.partition(": ")[2]), line)
    return list(first.values())


def _without(settings: Settings, places: list[Place]) -> Settings:
    settings = copy.deepcopy(settings)
    for place in filter(None, places):
        with suppress(LookupError, TypeError):
            holder: Any = settings
            for step in place[:-1]:
                holder = holder[step]
            if isinstance(holder, dict):
                del holder[place[-1]]
    return settings
