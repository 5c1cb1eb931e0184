"""`umbrage evaluate`."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

import umbrage
from umbrage.cli import file_options, label_options, options
from umbrage.cli.figures import figure, print_lines, print_table, with_interval, working

if TYPE_CHECKING:
    from umbrage.evaluate import Evaluation, Result


def evaluate(
    file: label_options.LabelledFile,
    label_columns: label_options.LabelColumns = None,
    model: options.Model = None,
    compare: Annotated[
        str | None,
        typer.Option(metavar="DIR|bundled", help="A second model, judged on the same rows."),
    ] = None,
    mapping: label_options.LabelMap = None,
    as_json: options.AsJson = False,
    report: Annotated[
        Path | None, typer.Option(metavar="FILE.html", help="Also write a page with charts.")
    ] = None,
    split: label_options.Rows = None,
    negative: label_options.Negative = None,
    text_column: label_options.TextColumn = None,
    split_column: label_options.SplitColumn = None,
    policy: options.PolicyFile = None,
    language: options.Language = None,
    threads: options.Threads = None,
    encoding: file_options.Encoding = None,
    separator: file_options.Separator = None,
    header: file_options.Header = None,
    sheet: file_options.Sheet = None,
) -> None:
    """Measure a model against your labels."""
    from umbrage.evaluate import evaluate_file
    from umbrage.evaluate.matching import parse_map
    from umbrage.report.evaluation import write_evaluation
    from umbrage.report.page import check_destination
    from umbrage.tables import Hints

    if report:
        check_destination(report, file, policy)
    rival = umbrage.load(None if compare == "bundled" else compare, threads) if compare else None
    with working("Evaluating"):
        evaluation = evaluate_file(
            file,
            label_columns or (),
            detector=umbrage.load(model, threads, policy=policy),
            compare=rival,
            mapping=parse_map(mapping or ()),
            split=split,
            language=language,
            text_column=text_column,
            negative=negative or (),
            split_column=split_column,
            hints=Hints(None, encoding, separator, header, sheet),
        )
    if as_json:
        typer.echo(json.dumps(evaluation.as_dict()))
    else:
        _describe(evaluation)
    if report:
        write_evaluation(evaluation, report)
        typer.echo(f"Wrote {report}.", err=True)


def _describe(evaluation: "Evaluation") -> None:
    file, results = evaluation.file, evaluation.results
    print_lines([f"{file.name}: {len(file.examples):,} rows. In brackets, 95% intervals.", ""])
    for result in results:
        _print_classes(result)
    rows = [
        [
            result.model,
            with_interval(result.macro_f1),
            figure(result.accuracy.value),
            figure(result.auc),
            figure(result.calibration_error),
        ]
        for result in results
    ]
    baseline = map(figure, (results[0].baseline_macro_f1, results[0].baseline_accuracy))
    print_table(
        ["Model", "Macro-F1", "Accuracy", "AUC", "Calibration error"],
        [*rows, ["majority baseline", *baseline, "-", "-"]],
    )
    if evaluation.gain:
        difference = with_interval(evaluation.gain, "+.3f")
        print_lines([f"Difference in macro-F1: {difference}. {evaluation.conclusion}"])
    print_lines(evaluation.notes)


def _print_classes(result: "Result") -> None:
    print_table(
        [f"Class, by {result.model}", "Rows", "Precision", "Recall", "F1", "AUC"],
        (
            [
                each.title,
                f"{each.support:,}",
                figure(each.precision.value),
                figure(each.recall.value),
                with_interval(each.f1),
                figure(each.auc.value),
            ]
            for each in (*result.classes, *result.kinds)
        ),
    )
