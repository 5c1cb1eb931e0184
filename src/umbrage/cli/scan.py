"""`umbrage scan`."""

import sys
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from umbrage.cli import file_options, options
from umbrage.errors import UmbrageError, needs_extra

Format = Literal["csv", "tsv", "jsonl", "json", "parquet", "xlsx", "txt"]
_reading = partial(typer.Option, rich_help_panel=file_options.PANEL)
_results = partial(typer.Option, rich_help_panel="Results")
_scale = partial(typer.Option, rich_help_panel="Large jobs")


def scan(
    files: Annotated[
        list[str] | None,
        typer.Argument(metavar="FILE", help="Files or folders, or - for standard input."),
    ] = None,
    output: Annotated[
        str | None,
        typer.Option(
            "--output",
            "-o",
            metavar="OUT",
            help="A file, a folder, or - for a pipe. Default: NAME.umbrage.csv beside NAME.csv.",
        ),
    ] = None,
    text_column: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="A name, a dotted path or a number. Default: found."),
    ] = None,
    model: options.Model = None,
    policy: options.PolicyFile = None,
    language: options.Language = None,
    threads: options.Threads = None,
    only_flagged: Annotated[
        bool, _results("--only-flagged", help="Write only the flagged rows.")
    ] = False,
    worst_first: Annotated[
        bool, _results("--worst-first", help="Sort the rows, the worst at the top.")
    ] = False,
    group_by: Annotated[
        list[str] | None,
        _results(metavar="COLUMN", help="Totals by author, thread or any column. May be repeated."),
    ] = None,
    totals: Annotated[
        Path | None, _results(metavar="FILE", help="Write all the totals of --group-by here.")
    ] = None,
    report: Annotated[
        Path | None,
        _results(
            metavar="FILE.html", help="Write a page of counts, charts and the worst comments."
        ),
    ] = None,
    explain: Annotated[
        bool, _results("--explain", help="Add the words behind the labels.")
    ] = False,
    sub_labels: Annotated[
        bool, _results("--sub-labels", help="Add a score for each sub-label too.")
    ] = False,
    output_format: Annotated[
        Format | None, _results(metavar="FORMAT", help="csv, tsv, jsonl, json, parquet or xlsx.")
    ] = None,
    no_escape: Annotated[
        bool, _results("--no-escape", help="In CSV and TSV, put no ' before =, +, - and @.")
    ] = False,
    keep_going: Annotated[
        bool, _reading("--keep-going", help="Mark damaged rows in umbrage_status, and go on.")
    ] = False,
    input_format: Annotated[
        Format | None, _reading(metavar="FORMAT", help="The same, or txt for a text on each line.")
    ] = None,
    encoding: file_options.Encoding = None,
    separator: file_options.Separator = None,
    header: file_options.Header = None,
    sheet: file_options.Sheet = None,
    cluster: Annotated[
        str | None, _scale(metavar="ADDRESS", help="A Dask scheduler's address, or local.")
    ] = None,
    device: Annotated[Literal["cpu", "cuda"], _scale(help="cuda scores on a GPU.")] = "cpu",
) -> None:
    """Judge every comment in a file, and write it back with the verdicts added."""
    from umbrage.batch.destination import keep_private
    from umbrage.batch.job import Job
    from umbrage.batch.outcomes import Question
    from umbrage.batch.plan import passed_over, plan
    from umbrage.batch.settings import Settings
    from umbrage.cli import scan_display
    from umbrage.detect import Detector
    from umbrage.tables import Hints
    from umbrage.tables.writing import Style, write_table

    if not files and sys.stdin.isatty():
        raise UmbrageError("Name a file to scan, as in: umbrage scan comments.csv")
    if totals and not group_by:
        raise UmbrageError("--totals needs a column.\nName one with --group-by.")
    if totals:
        Style.of(totals)
    digests = [path for path in (totals, report) if path]
    tasks = plan(files or ["-"], output, output_format, digests)
    settings = Settings(
        text_column=text_column,
        hints=Hints(input_format, encoding, separator, header, sheet),
        keep_going=keep_going,
        only_flagged=only_flagged,
        worst_first=worst_first,
        group_by=list(dict.fromkeys(group_by or [])),
        output_format=output_format,
        escape=not no_escape,
    )
    # With a cluster, it is the workers that need the GPU.
    detector = Detector(model, threads, policy, scorer=_scorer("cpu" if cluster else device))
    labels = detector.tree.names if sub_labels else detector.tree.top_level
    question = Question(labels, language, explain, device)
    to_files = all(task.is_file for task in tasks)
    # By default the scoring threads would wait up to 5 ms for the one that reads and writes.
    sys.setswitchinterval(0.0002)
    with ExitStack() as stack:
        assess: Any = partial(question.ask, detector)
        if cluster:
            with needs_extra("cluster", "--cluster"):
                from umbrage.batch.cluster import ModelPlugin, on_cluster
            plugin = ModelPlugin(detector, policy, _scorer(device))
            assess = stack.enter_context(on_cluster(cluster, plugin, question, threads))
        watch = stack.enter_context(scan_display.progress(to_files))
        job = Job(detector, question, settings, assess, watch, scan_display.guard_terminal)
        job.summary.notes += passed_over(files or [])
        summary = job.run(tasks)
    if totals:
        write_table(totals, summary.totals_table(), summary.totals_columns())
    if report:
        from umbrage.report.scan import write_scan_report

        write_scan_report(report, summary, detector.model.manifest.name)
    for path in digests:
        keep_private(path, [Path(name) for name in summary.inputs])
        summary.outputs.append(path)
    scan_display.print_summary(summary, only_flagged, to_stderr=not to_files)


def _scorer(device: str) -> Any:
    if device == "cpu":
        from umbrage.runtime import load_scorer

        return load_scorer
    with needs_extra("train", "--device cuda, besides an NVIDIA GPU,"):
        from umbrage.train.inference import load_cuda_scorer
    return load_cuda_scorer
