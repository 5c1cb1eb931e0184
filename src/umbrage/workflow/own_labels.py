"""Train a detector from one labelled file."""

import logging
import os
from collections.abc import Sequence
from contextlib import nullcontext
from dataclasses import dataclass
from pathlib import Path

from umbrage.bundle import ModelFolder
from umbrage.data.labelled import read_labelled
from umbrage.errors import needs_extra
from umbrage.recipe.base import BUNDLED_NAME
from umbrage.tables import Hints
from umbrage.workflow.building import building, check_output
from umbrage.workflow.card import as_text, markdown_table, write_card
from umbrage.workflow.held_out import HeldOut, measure
from umbrage.workflow.planning import Plan, plan_training
from umbrage.workflow.progress import Watch, training_progress, unwatched
from umbrage.workflow.threads import using_threads

_log = logging.getLogger("umbrage")


@dataclass(frozen=True)
class Trained:
    path: Path
    """The model folder, for `umbrage.load`."""
    findings: list[str]
    """What the data check found."""
    held_out: HeldOut | None


def train_model(
    file: str | os.PathLike[str],
    label_column: str | Sequence[str],
    output: str | os.PathLike[str],
    *,
    text_column: str | None = None,
    negative: str | Sequence[str] = (),
    split_column: str | None = None,
    group_column: str | None = None,
    hints: Hints | None = None,
    encoder: str | os.PathLike[str] = BUNDLED_NAME,
    epochs: int | None = None,
    seed: int = 0,
    threads: int | None = None,
    progress: bool = True,
) -> Trained:
    """`umbrage train FILE`, from Python. What the data check finds is logged as warnings."""
    check_output(Path(output))
    labelled = read_labelled(
        file,
        label_column,
        text_column=text_column,
        negative=negative,
        split_column=split_column,
        group_column=group_column,
        hints=hints,
    )
    plan = plan_training(labelled, os.fspath(encoder), epochs, seed)
    for note in plan.notes:
        _log.info(note)
    for finding in plan.findings:
        _log.warning(finding)
    with training_progress() if progress else nullcontext(unwatched) as watch:
        return carry_out(plan, Path(output), threads, watch)


def carry_out(plan: Plan, output: Path, threads: int | None, watch: Watch) -> Trained:
    with needs_extra("train", "Training"):
        from umbrage.workflow.run import build_model

    check_output(output, plan.disk_bytes)
    with using_threads(threads), building(output) as site:
        model = build_model(plan.recipe, plan.examples, site, watch)
        held_out = measure(model, plan.examples, threads)
        _write_card(model, plan, held_out)
    return Trained(output, plan.findings, held_out)


def _write_card(model: ModelFolder, plan: Plan, held_out: HeldOut | None) -> None:
    sections = []
    if held_out:
        sections += ["## Scores", markdown_table(held_out.table()), *held_out.summary()]
    if plan.findings:
        sections += ["## Data check", "\n".join(f"- {as_text(each)}" for each in plan.findings)]
    write_card(model, plan.recipe, plan.examples, sections)
