"""`umbrage check`."""

import json
import sys
from collections.abc import Iterable
from typing import Annotated

import typer

import umbrage
from umbrage.cli import options
from umbrage.cli.terminal import printable
from umbrage.errors import UmbrageError
from umbrage.results import Span, Verdict

_WORDS = {True: ("flagged", "red"), False: ("ok", "green"), None: ("not checked", "yellow")}


def check(
    texts: Annotated[
        list[str] | None,
        typer.Argument(metavar="TEXT...", help="Default: each line of standard input."),
    ] = None,
    as_json: options.AsJson = False,
    explain: Annotated[
        bool, typer.Option("--explain", help="Show the words behind each label.")
    ] = False,
    model: options.Model = None,
    policy: options.PolicyFile = None,
    language: options.Language = None,
    threads: options.Threads = None,
) -> None:
    """Judge one or a few texts."""
    detector = umbrage.load(model, threads, policy=policy)
    for text in _standard_input() if not texts or texts == ["-"] else texts:
        # One at a time, so that a program at the other end of a pipe gets each answer at once.
        if explain:
            verdict, spans = detector.check_and_explain(text, language)
        else:
            verdict, spans = detector.check(text, language), []
        if as_json:
            reasons = [span.as_dict(text) for span in spans]
            typer.echo(json.dumps(verdict.as_dict() | ({"spans": reasons} if explain else {})))
        else:
            _describe(text, verdict, spans)


def _standard_input() -> Iterable[str]:
    for number, line in enumerate(sys.stdin.buffer, 1):
        try:
            yield line.decode("utf-8-sig").rstrip("\r\n")
        except UnicodeDecodeError as error:
            raise UmbrageError(
                f"Line {number} of the input is not UTF-8.\n"
                "Use `umbrage scan`, which reads files in other encodings."
            ) from error


def _describe(text: str, verdict: Verdict, spans: list[Span]) -> None:
    word, colour = ("empty", "yellow") if verdict.status == "empty" else _WORDS[verdict.flagged]
    typer.echo(f"{typer.style(word, fg=colour, bold=True)}  {printable(text)}")
    if verdict.status == "unsupported_language":
        typer.echo("    not in a language that the model knows (--language overrides the guess)")
    width = max(map(len, verdict.labels), default=0)
    for label in verdict.labels:
        score = f"{verdict.scores[label]:.2f}" if label in verdict.scores else "    "
        words = [f'"{text[span.start : span.end]}"' for span in spans if span.label == label]
        typer.echo(printable(f"    {label:{width}}  {score}  {', '.join(words)}".rstrip()))
    if verdict.policy:
        typer.echo(printable(f"    decided by the policy ({verdict.policy})"))
