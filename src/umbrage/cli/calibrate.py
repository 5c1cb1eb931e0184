"""`umbrage calibrate`."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

import umbrage
from umbrage.cli import file_options, label_options, options
from umbrage.cli.figures import figure, print_lines, print_table, with_interval, working

if TYPE_CHECKING:
    from umbrage.workflow.calibrate import Calibration


def calibrate(
    file: label_options.LabelledFile,
    output: Annotated[
        Path, typer.Option("-o", "--output", metavar="DIR", help="The model folder to write.")
    ],
    label_columns: label_options.LabelColumns = None,
    precision: Annotated[
        float | None,
        typer.Option(metavar="SHARE", help="How many flags must be right, such as 0.9."),
    ] = None,
    recall: Annotated[
        float | None,
        typer.Option(metavar="SHARE", help="How much must be caught, such as 0.9."),
    ] = None,
    model: options.Model = None,
    mapping: label_options.LabelMap = None,
    as_json: options.AsJson = False,
    split: label_options.Rows = None,
    negative: label_options.Negative = None,
    text_column: label_options.TextColumn = None,
    split_column: label_options.SplitColumn = None,
    threads: options.Threads = None,
    encoding: file_options.Encoding = None,
    separator: file_options.Separator = None,
    header: file_options.Header = None,
    sheet: file_options.Sheet = None,
) -> None:
    """Fit a model's thresholds to your labels: for the best F1, a precision or a recall."""
    from umbrage.evaluate.matching import parse_map
    from umbrage.tables import Hints
    from umbrage.workflow.calibrate import calibrate as fit

    with working("Calibrating"):
        calibration = fit(
            file,
            output,
            label_columns or (),
            detector=umbrage.load(model, threads),
            precision=precision,
            recall=recall,
            mapping=parse_map(mapping or ()),
            split=split,
            text_column=text_column,
            negative=negative or (),
            split_column=split_column,
            hints=Hints(None, encoding, separator, header, sheet),
        )
    if as_json:
        typer.echo(json.dumps(calibration.as_dict()))
    else:
        _describe(calibration)


def _describe(calibration: "Calibration") -> None:
    print_lines([f"Thresholds for {calibration.goal}, from {calibration.rows:,} rows.", ""])
    print_table(
        ["Class", "", "Threshold", "Precision", "Recall", "F1"],
        (
            [
                title,
                when,
                figure(each.threshold) if len(each.model_labels) < 2 else "several",
                with_interval(each.precision, ".2f"),
                with_interval(each.recall, ".2f"),
                figure(each.f1.value, ".2f"),
            ]
            for change in calibration.classes
            for title, when, each in (
                (change.before.title, "before", change.before),
                ("", "after", change.after),
            )
        ),
    )
    print_lines(calibration.notes)
    print_lines([f"Wrote {calibration.model}. Use it with --model {calibration.model}."])
