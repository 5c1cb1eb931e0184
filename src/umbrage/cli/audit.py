"""`umbrage audit`."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

import umbrage
from umbrage.cli import file_options, options
from umbrage.cli.figures import print_lines, print_table, with_interval, working

if TYPE_CHECKING:
    from umbrage.evaluate.audit.findings import Finding, Section


def audit(
    suite: Annotated[
        Path | None,
        typer.Argument(metavar="[SUITE.csv]", help="In HateCheck's format. Default: our probes."),
    ] = None,
    model: options.Model = None,
    as_json: options.AsJson = False,
    report: Annotated[
        Path | None, typer.Option(metavar="FILE.html", help="Also write a page with examples.")
    ] = None,
    label: Annotated[
        str | None,
        typer.Option(
            metavar="NAME", help="What a suite's hateful cases should get. Default: hate or a flag."
        ),
    ] = None,
    policy: options.PolicyFile = None,
    language: options.Language = None,
    threads: options.Threads = None,
    encoding: file_options.Encoding = None,
    separator: file_options.Separator = None,
    header: file_options.Header = None,
    sheet: file_options.Sheet = None,
) -> None:
    """Look for a model's blind spots: bias, disguises, buried abuse."""
    from umbrage.evaluate import audit_model
    from umbrage.report.audit import write_audit
    from umbrage.report.page import check_destination
    from umbrage.tables import Hints

    if report:
        check_destination(report, suite, policy)
    detector = umbrage.load(model, threads, policy=policy)
    with working("Auditing"):
        result = audit_model(
            suite,
            detector=detector,
            label=label,
            language=language,
            hints=Hints(None, encoding, separator, header, sheet),
        )
    if as_json:
        typer.echo(json.dumps(result.as_dict()))
    else:
        print_lines([f"{result.model}, on {result.suite or 'the built-in probes'}.", ""])
        for section in result.sections:
            _print_section(section)
        print_lines(result.notes)
    if report:
        write_audit(result, report)
        typer.echo(f"Wrote {report}.", err=True)


def _print_section(section: "Section") -> None:
    def row(finding: "Finding") -> list[str]:
        verdict = {True: "met", False: "MISSED", None: ""}[finding.meets_target]
        rate = with_interval(finding.rate, ".1%")
        return [finding.name, f"{finding.cases:,}", rate, f"{finding.not_checked:,}", verdict]

    header = [section.title, "Cases", section.measure.title, "Not checked", section.measure.aim]
    print_table(header, map(row, section.findings))
