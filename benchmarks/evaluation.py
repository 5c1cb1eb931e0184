"""Evaluate, calibrate and audit, against the bare model and a scan of the same rows."""

from functools import partial

import pandas as pd

from benchmarks import common, ways
from benchmarks.part import Setting, Tables, compare
from benchmarks.usage import IN_PYTHON, UMBRAGE, Usage, measure, scratch

# A word in capitals stands for a path.
JOBS = {
    "CLI scan": (UMBRAGE, "scan LABELS"),
    "CLI evaluate": (UMBRAGE, "evaluate LABELS"),
    "CLI evaluate --report": (UMBRAGE, "evaluate LABELS --report REPORT"),
    "Python evaluate": (IN_PYTHON, "evaluate LABELS"),
    "CLI calibrate": (UMBRAGE, "calibrate LABELS -o MODEL"),
    "Python calibrate": (IN_PYTHON, "calibrate LABELS MODEL"),
    "CLI audit SUITE": (UMBRAGE, "audit SUITE"),
    "Python audit SUITE": (IN_PYTHON, "audit SUITE"),
}
_PATHS = {"LABELS": "labels.csv", "SUITE": "suite.csv", "REPORT": "report.html", "MODEL": "model"}


def commands(setting: Setting) -> Tables:
    posts = common.edos(setting.data, "train").rename(columns={"label_sexist": "label"})
    samples = [posts[["text", "label"]].head(size) for size in setting.sizes(400, 100)]
    each = {"bare model": lambda sample: ways.bare(sample.text.tolist())}
    each |= {name: partial(_job, *job) for name, job in JOBS.items()}
    yield "Evaluating EDOS posts, with start-up", compare(each, samples, baselines=2)

    used = {"CLI": measure([*UMBRAGE, "audit"]), "Python": measure([*IN_PYTHON, "audit"])}
    rows = [
        {"Way": f"{name} audit", "Seconds": seconds, "Peak MB": peak}
        for name, (seconds, peak) in used.items()
    ]
    yield "The built-in audit, with start-up", rows


def _job(program: list[str], arguments: str, sample: pd.DataFrame) -> Usage:
    with scratch() as folder:
        paths = {word: folder / name for word, name in _PATHS.items()}
        sample.to_csv(paths["LABELS"], index=False)
        sample.assign(label=sample.label == "sexist", functionality="all").to_csv(paths["SUITE"])
        return measure([*program, *(paths.get(word, word) for word in arguments.split())])
