"""Macro-F1 from 100, 500 and 2,000 labelled rows, beside two logistic regressions.

Each finished run is kept in --cache, so the benchmark can be stopped and run in pieces.
"""

import json
import tempfile
from collections.abc import Callable
from functools import partial
from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

import umbrage
from benchmarks import few_label_rivals as rivals
from benchmarks.accuracy import macro_f1
from benchmarks.common import parser, print_table
from benchmarks.few_label_tasks import TASKS, draw

OURS, RIVALS = "Umbrage", ("TF-IDF", "frozen MiniLM")
Method = Callable[[pd.DataFrame, pd.DataFrame], np.ndarray]


def trained_umbrage(train: pd.DataFrame, test: pd.DataFrame, seed: int) -> np.ndarray:
    """With its defaults, so a quarter of the rows are held out for thresholds and scores."""
    with tempfile.TemporaryDirectory() as folder:
        file, output = Path(folder) / "labels.csv", Path(folder) / "model"
        train.to_csv(file, index=False)
        try:
            umbrage.train_model(
                file, "label", output, group_column="group", seed=seed, progress=False
            )
        except umbrage.UmbrageError as error:
            if not str(error).startswith("Too few rows"):
                raise
            # A refusal leaves the user with nothing flagged, and is scored so.
            return np.zeros(len(test), dtype=bool)
        verdicts = umbrage.load(output).check_many(test.text)
        return np.array([bool(verdict.flagged) for verdict in verdicts])


def cached_f1(method: Method, train: pd.DataFrame, test: pd.DataFrame, file: Path) -> float:
    if not file.exists():
        f1 = macro_f1(test.label, method(train, test))
        file.write_text(json.dumps(f1))
    return json.loads(file.read_text())


def run(data: Path, sizes: list[int], seeds: int, cache: Path) -> pd.DataFrame:
    cache.mkdir(parents=True, exist_ok=True)
    bundled = umbrage.load().model.fingerprint[:8]
    results = []
    for name, read in TASKS.items():
        task = read(data)
        for rows, seed in product(sizes, range(seeds)):
            train = draw(task.pool, rows, seed)
            methods = {
                OURS: partial(trained_umbrage, seed=seed),
                RIVALS[0]: rivals.tf_idf,
                RIVALS[1]: partial(rivals.frozen_minilm, cache=cache),
            }
            for method, predict in methods.items():
                key = f"{name}-{rows}-{seed}-{method}" + (f"-{bundled}" if method == OURS else "")
                f1 = cached_f1(predict, train, task.test, cache / f"{key}.json")
                results.append({"task": name, "rows": rows, "method": method, "f1": f1})
    return pd.DataFrame(results)


def report(results: pd.DataFrame) -> None:
    lines = []
    for (task, rows), runs in results.groupby(["task", "rows"]):
        f1 = runs.groupby("method").f1
        means, spreads = f1.mean(), f1.std(ddof=0)
        cells = [f"{means[each]:.3f} ± {spreads[each]:.3f}" for each in (*RIVALS, OURS)]
        lines.append([task, f"{rows:,}", *cells, f"{means[OURS] - means[[*RIVALS]].max():+.3f}"])
    header = ["Task", "Rows", *RIVALS, OURS, "Lead"]
    print_table("Few labels: test macro-F1, mean and spread over seeds", header, lines)


def plot(results: pd.DataFrame, path: Path) -> None:
    figure = Figure(figsize=(10, 3.4), layout="constrained")
    panels = figure.subplots(1, len(TASKS), sharey=True)
    for panel, (task, runs) in zip(panels, results.groupby("task"), strict=True):
        for method, marker in zip((OURS, *RIVALS), "os^", strict=True):
            f1 = runs[runs.method == method].groupby("rows").f1
            sizes = f1.mean().index
            panel.plot(sizes, f1.mean(), marker=marker, label=method)
            panel.fill_between(sizes, f1.min(), f1.max(), alpha=0.15)
        panel.set(title=task, xscale="log", xlabel="labelled rows")
        panel.set_xticks(sizes, [f"{size:,}" for size in sizes])
        panel.minorticks_off()
        panel.grid(alpha=0.3)
    panels[0].set_ylabel("test macro-F1 (band: range of seeds)")
    panels[-1].legend(frameon=False)
    figure.savefig(path, dpi=110)


def main() -> None:
    arguments = parser(__doc__)
    arguments.add_argument("--rows", type=int, nargs="+", default=[100, 500, 2000])
    arguments.add_argument("--seeds", type=int, default=3)
    arguments.add_argument("--cache", type=Path, default=Path("build/few_labels"))
    arguments.add_argument("--plot", type=Path, default=Path("docs/images/few_labels.png"))
    options = arguments.parse_args()
    results = run(options.data, options.rows, options.seeds, options.cache)
    report(results)
    plot(results, options.plot)


if __name__ == "__main__":
    main()
