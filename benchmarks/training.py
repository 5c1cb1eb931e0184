"""Training on EDOS: each interface, the Hugging Face Trainer, and int8 beside float."""

import time
from pathlib import Path
from unittest.mock import patch

import numpy as np
import pandas as pd
import torch

import umbrage
from benchmarks import training_rival, ways
from benchmarks.accuracy import macro_f1
from benchmarks.common import edos
from benchmarks.few_label_rivals import MINILM
from benchmarks.in_python import FOREIGN
from benchmarks.part import Setting, Tables
from benchmarks.usage import IN_PYTHON, UMBRAGE, measure, scratch, timed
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

_FEWEST_ROWS = 80


def sample(data: Path, split: str, rows: int) -> pd.DataFrame:
    table = edos(data, split)
    table = table.sample(min(rows, len(table)), random_state=0)
    return table.assign(label=(table.label_sexist == "sexist") * 1)[["text", "label", "split"]]


def commands(setting: Setting) -> Tables:
    """Python runs the command's code, so it gets fewer rows."""
    test, rows = _test_rows(setting), []
    for name, usual in (("CLI", 500), ("Python", 150)):
        for size in setting.sizes(usual, _FEWEST_ROWS):
            labels = sample(setting.data, "train", size).drop(columns="split")
            with scratch() as folder:
                file, output = folder / "labels.csv", folder / "model"
                labels.to_csv(file, index=False)
                usage = measure(
                    [*UMBRAGE, "train", file, "--label-column", "label", "-o", output]
                    if name == "CLI"
                    else [*IN_PYTHON, "train", file, output]
                )
                f1 = _f1(test, _flags(output, test))
            scoring = ways.bare(labels.text.tolist()).seconds
            rows.append(
                {
                    "Way": f"{name} train",
                    "Rows": len(labels),
                    "Seconds": usage.seconds,
                    "Times the bare model's scoring": usage.seconds / scoring,
                    "Peak MB": usage.peak_megabytes,
                    "Test macro-F1": f1,
                }
            )
    yield "Training at the defaults, with start-up (target: 5,000 rows in 300 s)", rows


def throughput(setting: Setting) -> Tables:
    rows, test = setting.count(1000, _FEWEST_ROWS), _test_rows(setting)
    train, dev = (
        sample(setting.data, "train", rows),
        sample(setting.data, "dev", max(40, rows // 6)),
    )
    rival_rate, said = training_rival.train_and_predict(MINILM, train, dev, test)
    runs = {"Hugging Face Trainer, fp32": (rival_rate, said)}
    with scratch() as folder:
        # One test row, or training would hold out an eighth of those that the Trainer learns from.
        plan = _plan(pd.concat([train, dev, test[:1]]), folder, MINILM, training_rival.EPOCHS)
        with patch.object(hardware, "has_bf16", return_value=False):
            runs["Umbrage, fp32"] = _timed(plan, rows, test, folder / "fp32")
        has_bf16 = hardware.has_bf16(hardware.best_device())
        if has_bf16:
            runs["Umbrage, bf16"] = _timed(plan, rows, test, folder / "bf16")
    note = "target: 4 with bf16" if has_bf16 else "this CPU has no bf16"
    lines = [
        {"Trainer": name, "Rows/s": rate, "Ratio": rate / rival_rate, "Macro-F1": _f1(test, said)}
        for name, (rate, said) in runs.items()
    ]
    yield f"Throughput: MiniLM-L6, {rows:,} rows ({note})", lines


def export(setting: Setting) -> Tables:
    rows = setting.count(500, _FEWEST_ROWS)
    train = sample(setting.data, "train", rows).drop(columns="split")
    with scratch() as folder:
        yield f"Export, after {rows:,} rows", _exported(train, _test_rows(setting), folder)


def _test_rows(setting: Setting) -> pd.DataFrame:
    return sample(setting.data, "test", setting.count(2000, 40))


def _exported(train: pd.DataFrame, test: pd.DataFrame, folder: Path) -> list[dict[str, object]]:
    plan = _plan(train, folder, "bundled", None)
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
    in_float = _float_scores(trained, test) >= model.manifest.thresholds["label"]
    lines = [{"Model": "float", "Test macro-F1": _f1(test, in_float)}]
    for name, path in {"exported": model.path, "bundled": None}.items():
        detector = umbrage.load(path)
        detector.check(FOREIGN)
        verdicts, said = detector.check_many(test.text), []
        seconds = timed(said.extend, (bool(verdict.flagged) for verdict in verdicts))
        f1 = _f1(test, said) if path else None
        lines.append({"Model": name, "Test macro-F1": f1, "Posts/s": len(test) / seconds})
    return lines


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


def _f1(test: pd.DataFrame, said: object) -> float:
    return macro_f1(test.label, said)
