"""Training on EDOS: throughput beside the Hugging Face Trainer, 5,000 rows, int8 and float."""

import tempfile
import time
from pathlib import Path
from unittest.mock import patch

import numpy as np
import pandas as pd
import torch
from sklearn.metrics import f1_score

import umbrage
from benchmarks import training_rival
from benchmarks.common import UMBRAGE, edos, measure, parser, print_machine, print_table
from benchmarks.few_label_rivals import MINILM
from umbrage.data.examples import Example
from umbrage.data.labelled import read_labelled
from umbrage.train import hardware
from umbrage.train.batches import RowEncoder, collate
from umbrage.train.member import TrainedMember, train_member
from umbrage.workflow.building import Site
from umbrage.workflow.own_labels import carry_out
from umbrage.workflow.planning import Plan, plan_training
from umbrage.workflow.progress import unwatched
from umbrage.workflow.run import build_model


def sample(data: Path, split: str, rows: int) -> pd.DataFrame:
    table = edos(data, split)
    table = table.sample(min(rows, len(table)), random_state=0)
    return table.assign(label=(table.label_sexist == "sexist") * 1)[["text", "label", "split"]]


def throughput(data: Path, rows: int, test: pd.DataFrame, folder: Path) -> None:
    train, dev = sample(data, "train", rows), sample(data, "dev", rows // 6)
    rival_rate, said = training_rival.train_and_predict(MINILM, train, dev, test)
    runs = {"Hugging Face Trainer, fp32": (rival_rate, said)}
    # One test row, or training would hold out an eighth of the rows that the Trainer learns from.
    plan = _plan(pd.concat([train, dev, test[:1]]), folder, MINILM, training_rival.EPOCHS)
    with patch.object(hardware, "has_bf16", return_value=False):
        runs["Umbrage, fp32"] = _timed(plan, rows, test, folder / "fp32")
    has_bf16 = hardware.has_bf16(hardware.best_device())
    if has_bf16:
        runs["Umbrage, bf16"] = _timed(plan, rows, test, folder / "bf16")
    print_table(
        f"Throughput: MiniLM-L6, {rows:,} rows" + ("" if has_bf16 else " (this CPU has no bf16)"),
        ["Trainer", "Rows/s", "Ratio", "Test macro-F1"],
        (
            [name, f"{rate:.0f}", f"{rate / rival_rate:.1f}x", _f1(test, said)]
            for name, (rate, said) in runs.items()
        ),
    )


def whole_command(data: Path, rows: int, test: pd.DataFrame, folder: Path) -> None:
    file, output = folder / "whole.csv", folder / "whole"
    sample(data, "train", rows).drop(columns="split").to_csv(file, index=False)
    usage = measure([*UMBRAGE, "train", file, "--label-column", "label", "-o", output])
    print_table(
        "`umbrage train` at its defaults",
        ["Rows", "Seconds", "Peak MB", "Test macro-F1"],
        [
            [
                f"{rows:,}",
                round(usage.seconds),
                round(usage.peak_megabytes),
                _f1(test, _flags(output, test)),
            ]
        ],
    )


def export(data: Path, rows: int, test: pd.DataFrame, folder: Path) -> None:
    plan = _plan(sample(data, "train", rows).drop(columns="split"), folder, "bundled", None)
    recipe, site = plan.recipe, Site(folder / "exported", folder / "checkpoints")
    model = build_model(recipe, plan.examples, site, unwatched)
    # The run is over, so this only loads its last checkpoint.
    trained = train_member(
        recipe.members[0],
        recipe.task,
        plan.examples,
        seed=recipe.seed,
        checkpoints=site.checkpoints,
        watch=unwatched,
    )
    lines = [
        ["float", _f1(test, _float_scores(trained, test) >= model.manifest.thresholds["label"]), ""]
    ]
    for name, path in {"exported": model.path, "bundled": None}.items():
        detector = umbrage.load(path)
        started = time.perf_counter()
        said = [bool(verdict.flagged) for verdict in detector.check_many(test.text)]
        rate = len(test) / (time.perf_counter() - started)
        lines.append([name, _f1(test, said) if path else "", f"{rate:,.0f}"])
    print_table(f"Export, after {rows:,} rows", ["Model", "Test macro-F1", "Posts/s"], lines)


def _plan(table: pd.DataFrame, folder: Path, encoder: str, epochs: int | None) -> Plan:
    table.to_csv(folder / "labels.csv", index=False)
    return plan_training(read_labelled(folder / "labels.csv", "label"), encoder, epochs, seed=0)


def _timed(plan: Plan, rows: int, test: pd.DataFrame, output: Path) -> tuple[float, list[bool]]:
    """The time includes tokenising, the probe, the dev rows and the checkpoints."""
    moments = []

    def watch(_stage: str):
        moments.append((time.perf_counter(), 0.0))
        return lambda done, steps, _loss: moments.append((time.perf_counter(), done / steps))

    carry_out(plan, output, None, watch)
    (started, _), (ended, share) = moments[0], moments[-1]
    return share * training_rival.EPOCHS * rows / (ended - started), _flags(output, test)


@torch.no_grad()
def _float_scores(trained: TrainedMember, test: pd.DataFrame) -> np.ndarray:
    network = trained.network
    encode = RowEncoder(trained.normaliser, trained.tokenizer, network.architecture.window)
    batches = (collate([encode(Example(text, np.zeros(1)))]) for text in test.text)
    return np.array([network.scores(network(b.ids, b.mask).logits[-1]).item() for b in batches])


def _flags(model: Path, test: pd.DataFrame) -> list[bool]:
    return [bool(verdict.flagged) for verdict in umbrage.load(model).check_many(test.text)]


def _f1(test: pd.DataFrame, said: object) -> str:
    return f"{f1_score(test.label, said, average='macro'):.3f}"


PARTS = {"throughput": (throughput, 1000), "whole": (whole_command, 5000), "export": (export, 1000)}


def main() -> None:
    arguments = parser(__doc__)
    arguments.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)
    arguments.add_argument("--rows", type=int, help="to train on; by default, each part's own")
    arguments.add_argument("--test-rows", type=int, default=2000)
    options = arguments.parse_args()
    print_machine()
    test = sample(options.data, "test", options.test_rows)
    for name in options.only:
        part, rows = PARTS[name]
        with tempfile.TemporaryDirectory() as folder:
            part(options.data, options.rows or rows, test, Path(folder))


if __name__ == "__main__":
    main()
