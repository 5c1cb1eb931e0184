"""`umbrage train`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from umbrage.cli import file_options, label_options, options
from umbrage.cli.figures import print_lines, print_table
from umbrage.cli.recipes import Cache, Profiles, Seeds, Settings, train_recipe
from umbrage.cli.terminal import printable
from umbrage.errors import UmbrageError

if TYPE_CHECKING:
    from umbrage.workflow.own_labels import Trained
    from umbrage.workflow.planning import Plan

_FOR_A_FILE = (
    *("label_column", "text_column", "negative", "split_column", "group_column"),
    *("encoder", "epochs", "check_only", "encoding", "separator", "header", "sheet"),
)
_FOR_A_RECIPE = ("data", "profile", "settings", "seeds", "cache")


def train(
    context: typer.Context,
    file: Annotated[
        Path | None, typer.Argument(metavar="FILE", help="Your texts, with their labels.")
    ] = None,
    label_column: label_options.LabelColumns = None,
    output: Annotated[
        Path | None, typer.Option("-o", "--output", metavar="DIR", help="A new model folder.")
    ] = None,
    text_column: label_options.TextColumn = None,
    negative: label_options.Negative = None,
    split_column: label_options.SplitColumn = None,
    group_column: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="Keep rows that share its value in the same split."),
    ] = None,
    encoder: Annotated[
        str,
        typer.Option(metavar="NAME|DIR", help="A Hugging Face encoder, or a model folder."),
    ] = "bundled",
    epochs: Annotated[
        int | None,
        typer.Option(min=1, metavar="N", help="The most passes. Default: by the number of rows."),
    ] = None,
    seed: Annotated[
        int | None, typer.Option(metavar="N", help="The same seed gives the same model.")
    ] = None,
    check_only: Annotated[
        bool, typer.Option("--check-only", help="Check the data, and train nothing.")
    ] = False,
    threads: options.Threads = None,
    encoding: file_options.Encoding = None,
    separator: file_options.Separator = None,
    header: file_options.Header = None,
    sheet: file_options.Sheet = None,
    recipe: Annotated[
        str | None, typer.Option(metavar="NAME|FILE.toml", help="Run a recipe in place of FILE.")
    ] = None,
    data: Annotated[
        Path | None, typer.Option(metavar="DIR", help="The folder of the recipe's corpora.")
    ] = None,
    profile: Profiles = None,
    settings: Settings = None,
    seeds: Seeds = 1,
    cache: Cache = None,
) -> None:
    """Train your own detector from a labelled file, or run a recipe."""
    if (file is None) == (recipe is None):
        raise UmbrageError(
            "Give either a labelled file or a recipe:\n"
            "  umbrage train FILE --label-column NAME -o DIR\n"
            "  umbrage train --recipe NAME --data DIR -o DIR"
        )
    _refuse(context, *((_FOR_A_RECIPE, "--recipe") if file else (_FOR_A_FILE, "a labelled FILE")))
    if output is None and not check_only:
        raise UmbrageError("The model needs a folder.\nName a new one with -o DIR.")
    if recipe is not None and output is not None:
        changes = [*(settings or ()), *([] if seed is None else [f"seed={seed}"])]
        train_recipe(
            recipe,
            data,
            output,
            profiles=profile or (),
            settings=changes,
            seeds=seeds,
            cache=cache,
            threads=threads,
        )
    elif file is not None:
        from umbrage.data.labelled import read_labelled
        from umbrage.tables import Hints
        from umbrage.workflow.building import check_output
        from umbrage.workflow.own_labels import carry_out
        from umbrage.workflow.planning import plan_training
        from umbrage.workflow.progress import training_progress

        if output and not check_only:
            check_output(output)
        labelled = read_labelled(
            file,
            label_column or (),
            text_column=text_column,
            negative=negative or (),
            split_column=split_column,
            group_column=group_column,
            hints=Hints(None, encoding, separator, header, sheet),
        )
        plan = plan_training(labelled, encoder, epochs, seed or 0)
        _print_plan(plan)
        if output and not check_only:
            with training_progress() as watch:
                trained = carry_out(plan, output, threads, watch)
            _print_result(trained)


def _refuse(context: typer.Context, names: tuple[str, ...], partner: str) -> None:
    """An option that would be ignored is an error."""
    for option in context.command.params:
        if option.name in names and context.params[option.name] not in (option.default, (), []):
            raise UmbrageError(f"{option.opts[0]} works only with {partner}.\nLeave it out.")


def _print_plan(plan: "Plan") -> None:
    print_lines([*plan.notes, "Data check:" if plan.findings else "Data check: nothing found."])
    for finding in plan.findings:
        typer.secho(f"  - {printable(finding)}", fg="yellow")


def _print_result(trained: "Trained") -> None:
    if trained.held_out:
        header, *rows = trained.held_out.table()
        print_table(header, rows)
        print_lines(trained.held_out.summary())
    print_lines([f"Saved {trained.path}. Use it with --model {trained.path}"])
