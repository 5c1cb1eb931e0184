"""The ways to score a list of texts. Each starts afresh, and its time leaves out start-up."""

import json
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path
from unittest.mock import patch

import pandas as pd

import umbrage
from benchmarks.in_python import FOREIGN
from benchmarks.load import serving
from benchmarks.usage import IN_PYTHON, UMBRAGE, Usage, measure, run, scratch, timed, watch
from umbrage.runtime.graph import Graph
from umbrage.tables import write_table

CONNECTIONS = 32
BATCH = 100
Options = tuple[object, ...]


def bare(texts: list[str], model: Path | None = None) -> Usage:
    """The ONNX graphs alone, on every core, given the windows that `check_many` gave them."""
    detector = umbrage.load(model)
    with patch.object(Graph, "scores", autospec=True, side_effect=Graph.scores) as spy:
        list(detector.check_many(texts))
    with ThreadPoolExecutor(detector.threads) as pool:
        runs = (pool.submit(Graph.scores, *each.args, **each.kwargs) for each in spy.call_args_list)
        return Usage(timed(lambda: [future.result() for future in list(runs)]))


def python(texts: list[str], method: str = "check_many", model: Path | None = None) -> Usage:
    command = [*IN_PYTHON, "score", method, *([model] if model else [])]
    usage, seconds = run(command, json.dumps(texts))
    return usage._replace(seconds=float(seconds))


def cli_check(texts: list[str], options: Options = ()) -> Usage:
    return _less_start_up(_whole_check, texts, options)


def cli_scan(texts: list[str], suffix: str = "csv", options: Options = ()) -> Usage:
    return _less_start_up(whole_scan, texts, suffix, options)


def http_check(texts: list[str], explain: bool = False, options: Options = ()) -> Usage:
    return _http("/v1/check", checks(texts, explain), options)


def http_batch(texts: list[str], options: Options = ()) -> Usage:
    bodies = [json.dumps({"texts": batch}) for batch in batches(texts)]
    return _http("/v1/check/batch", bodies, options)


def http_upload(texts: list[str]) -> Usage:
    file = as_csv(texts)
    with serving() as server:
        usage, _ = watch(
            server.process.pid, lambda: (server.upload(file), server.await_scan(len(texts)))
        )
    return usage


def whole_scan(texts: list[str], suffix: str = "csv", options: Options = ()) -> Usage:
    """With start-up."""
    with scratch() as folder:
        path = folder / f"comments.{suffix}"
        _write(path, [FOREIGN, *texts])
        return measure([*UMBRAGE, "scan", path, *options])


def checks(texts: list[str], explain: bool = False) -> list[str]:
    return [json.dumps({"text": text} | ({"explain": True} if explain else {})) for text in texts]


def batches(texts: list[str]) -> list[list[str]]:
    return [texts[start : start + BATCH] for start in range(0, len(texts), BATCH)]


def as_csv(texts: list[str]) -> str:
    return pd.DataFrame({"text": texts}).to_csv(index_label="id")


def _whole_check(texts: list[str], options: Options) -> Usage:
    return measure([*UMBRAGE, "check", "--json", *options], _as_lines([FOREIGN, *texts]))


def _less_start_up(whole: Callable[..., Usage], texts: list[str], *how: object) -> Usage:
    usage = whole(texts, *how)
    return usage._replace(seconds=usage.seconds - _start_up(whole, *how))


@cache
def _start_up(whole: Callable[..., Usage], *how: object) -> float:
    return min(whole(["Thank you."], *how).seconds for _ in range(2))


def _http(path: str, bodies: Sequence[str], options: Options) -> Usage:
    with serving(*options) as server:
        return watch(server.process.pid, server.send_each, path, bodies, CONNECTIONS)[0]


def _write(path: Path, texts: list[str]) -> None:
    if path.suffix == ".txt":
        path.write_text(_as_lines(texts), "utf-8")
    else:
        rows = (
            {"id": f"{number:07}", "author": f"user{number % 997}", "text": text}
            for number, text in enumerate(texts)
        )
        write_table(path, rows)


def _as_lines(texts: list[str]) -> str:
    return "".join(f"{' '.join(text.split())}\n" for text in texts)
