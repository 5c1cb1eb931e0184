"""A recipe as nested tables, before it is checked: merging, templates and `--set`."""

import tomllib
from typing import Any

from umbrage.errors import UmbrageError
from umbrage.recipe.architecture import Architecture
from umbrage.recipe.schema import Member, Recipe
from umbrage.recipe.stage import Stage
from umbrage.schema import Strict

Settings = dict[str, Any]
# A key that the recipe itself lacks is set wherever it does belong.
_HOMES: tuple[tuple[type[Strict], list[str]], ...] = (
    (Recipe, []),
    (Member, ["members", "*"]),
    (Architecture, ["members", "*", "network"]),
    (Stage, ["members", "*", "stages", "*"]),
)


def merge(base: Any, changes: Any) -> Any:
    """Tables are merged key by key. Any other value, a list too, replaces the old one."""
    if isinstance(base, dict) and isinstance(changes, dict):
        return base | {key: merge(base.get(key), value) for key, value in changes.items()}
    return changes


def expand_members(settings: Settings, faults: list[str]) -> Settings:
    """Fill each member in from the template that it is `like`, and its stages from its `stage`."""
    settings = dict(settings)
    templates = table(settings.pop("templates", {}), "templates", faults)
    if isinstance(settings.get("members"), list):
        members = (inherit(each, templates, "templates", faults) for each in settings["members"])
        settings["members"] = list(map(_share_stage, members))
    return settings


def inherit(
    item: Any, named: Settings, kind: str, faults: list[str], seen: tuple[str, ...] = ()
) -> Any:
    """Lay `item` over the one of `named` that it is `like`, which may be like another."""
    if not isinstance(item, dict) or "like" not in item:
        return item
    own = dict(item)
    name = str(own.pop("like"))
    if name in seen or not isinstance(named.get(name), dict):
        fault = "is like itself" if name in seen else f"is not among the {kind}"
        faults.append(f"like: '{name}' {fault}")
        return own
    return merge(inherit(named[name], named, kind, faults, (*seen, name)), own)


def table(value: Any, key: str, faults: list[str]) -> Settings:
    if isinstance(value, dict):
        return value
    faults.append(f"{key}: should be a table")
    return {}


def _share_stage(member: Any) -> Any:
    if not isinstance(member, dict) or not isinstance(member.get("stage"), dict):
        return member
    own = dict(member)
    shared, stages = own.pop("stage"), own.get("stages", [{}])
    return own | {"stages": [merge(shared, s) for s in stages]} if isinstance(stages, list) else own


def assign(settings: Settings, assignment: str) -> Settings:
    """Apply `key=value`. In a list, a step of the key is a name, a position from 0, or `*`."""
    key, equals, text = (part.strip() for part in assignment.partition("="))
    if not key or not equals:
        raise UmbrageError("should be key=value")
    try:
        value = tomllib.loads(f"value = {text}")["value"]
    except tomllib.TOMLDecodeError:
        value = text
    steps = key.split(".")
    home = next((home for kind, home in _HOMES if steps[0] in kind.model_fields), [])
    changed: Settings = _with_value(settings, [*home, *steps], value)
    return changed


def _with_value(old: Any, steps: list[str], value: Any) -> Any:
    if not steps:
        return value
    step, *rest = steps
    if not isinstance(old, list):
        old = old if isinstance(old, dict) else {}
        return old | {step: _with_value(old.get(step), rest, value)}
    names = [_name(item) or str(position) for position, item in enumerate(old)]
    chosen = [step in ("*", name, str(position)) for position, name in enumerate(names)]
    if not any(chosen):
        raise UmbrageError(f"'{step}' is not one of {', '.join(dict.fromkeys(names))}")
    return [
        _with_value(item, rest, value) if hit else item
        for item, hit in zip(old, chosen, strict=True)
    ]


def _name(item: Any) -> str:
    return str(item.get("name") or item.get("corpus") or "") if isinstance(item, dict) else ""
