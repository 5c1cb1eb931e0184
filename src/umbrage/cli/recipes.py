"""`umbrage recipes`, `umbrage distil`, and the `--recipe` half of `umbrage train`."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from umbrage.cli.figures import print_table
from umbrage.cli.options import Threads
from umbrage.cli.terminal import printable
from umbrage.errors import needs_extra

if TYPE_CHECKING:
    from umbrage.workflow.recipes.cache import Cache as MemberCache
    from umbrage.workflow.recipes.preparing import Prepared

Profiles = Annotated[
    list[str] | None,
    typer.Option("--profile", metavar="NAME", help="A recipe's profile, such as cpu. Repeatable."),
]
Settings = Annotated[
    list[str] | None,
    typer.Option("--set", metavar="KEY=VALUE", help="Change a recipe, as in epochs=2. Repeatable."),
]
Seeds = Annotated[
    int,
    typer.Option("--seeds", min=1, metavar="N", help="Run a recipe N times, for mean and spread."),
]
Cache = Annotated[
    Path | None,
    typer.Option(
        "--cache", metavar="DIR", help="Where trained members are kept. Default: ~/.cache/umbrage."
    ),
]

recipes = typer.Typer(invoke_without_command=True)


@recipes.callback()
def _list_recipes(context: typer.Context) -> None:
    """List the built-in recipes, or show one."""
    if context.invoked_subcommand:
        return
    from umbrage.recipe.loading import built_in_recipes, read_settings

    for name, path in built_in_recipes().items():
        settings = read_settings(path)
        profiles = ", ".join(["full", *settings.get("profiles", ())])
        summary = settings["description"].partition(". ")[0].rstrip(".")
        typer.echo(f"{name:15}{summary}.\n{'':15}Profiles: {profiles}.")


@recipes.command()
def show(
    name: Annotated[str, typer.Argument(metavar="NAME|FILE.toml")],
    profile: Profiles = None,
    settings: Settings = None,
) -> None:
    """Print a recipe as TOML, to copy and change. With an option, print just what would run."""
    import tomli_w

    from umbrage.recipe.loading import draft_recipe, find_recipe, read_settings

    draft = draft_recipe(name, profile or (), settings or ())
    draft.checked()
    shown = draft.settings if profile or settings else read_settings(find_recipe(name))
    title = {key: shown[key] for key in ("name", "description") if key in shown}
    typer.echo(tomli_w.dumps(title | shown, multiline_strings=True, indent=2), nl=False)


def train_recipe(
    recipe: str,
    data: Path | None,
    output: Path,
    *,
    profiles: Sequence[str] = (),
    settings: Sequence[str] = (),
    seeds: int = 1,
    cache: Path | None = None,
    threads: int | None = None,
) -> None:
    with needs_extra("train", "Training"):
        from umbrage.workflow.recipes.preparing import prepare

        prepared = partial(prepare, recipe, data or Path(), profiles, settings, _say)
        _run(lambda _: prepared(), output, cache, threads, seeds)


def distil(
    teacher: Annotated[Path, typer.Argument(metavar="MODEL", help="The model folder to copy.")],
    files: Annotated[list[Path], typer.Argument(metavar="FILE...", help="Unlabelled texts.")],
    output: Annotated[Path, typer.Option("-o", "--output", metavar="DIR", help="The new model.")],
    text_column: Annotated[
        str | None, typer.Option(metavar="NAME", help="Default: a guess.")
    ] = None,
    settings: Settings = None,
    cache: Cache = None,
    threads: Threads = None,
) -> None:
    """Turn a slow model, such as an ensemble, into a fast one."""
    with needs_extra("train", "Distilling"):
        from umbrage.workflow.recipes.distilling import prepare_student

        prepare = partial(prepare_student, teacher, files, text_column, settings or ())
        _run(prepare, output, cache, threads)


def _run(
    prepare: Callable[["MemberCache"], "Prepared"],
    output: Path,
    folder: Path | None,
    threads: int | None,
    seeds: int = 1,
) -> None:
    from umbrage.workflow.building import check_output
    from umbrage.workflow.progress import training_progress
    from umbrage.workflow.recipes.cache import Cache, default_folder
    from umbrage.workflow.threads import using_threads

    check_output(output)
    with using_threads(threads), training_progress() as watch:
        cache = Cache(folder or default_folder(), watch, threads)
        prepared = prepare(cache)
        # Only now, so that a fault is reported without the wait for torch.
        from umbrage.workflow.recipes.experiment import run_experiment
        from umbrage.workflow.recipes.scores import score_table

        found = run_experiment(prepared.recipe, prepared.examples, output, cache, seeds)
    if found:
        header, *rows = score_table(prepared.recipe, found)
        print_table(header, rows)
    _say(f"Wrote {output}. Its members are also kept in {cache.folder}, for reruns.")


def _say(message: str) -> None:
    typer.echo(printable(message), err=True)
