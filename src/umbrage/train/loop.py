"""The one training loop."""

import copy
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from random import Random
from typing import Any

import torch
from torch import nn

from umbrage.errors import UmbrageError
from umbrage.recipe.stage import Stage
from umbrage.train.batches import Row, collate, group_by_length
from umbrage.train.checkpoints import load_checkpoint, save_checkpoint
from umbrage.train.hardware import best_device, mixed_precision
from umbrage.train.network import Network
from umbrage.train.optimiser import Optimiser
from umbrage.train.probe import probe
from umbrage.train.stopping import dev_f1_shortfall, dev_loss

_SECONDS_BETWEEN_CHECKPOINTS = 60
OnStep = Callable[[int, int, float], None]
"""Told the steps done, the steps in all, and the last loss."""


@dataclass
class _Progress:
    step: int = 0
    best_loss: float = float("inf")
    best_weights: dict[str, Any] | None = None
    stale_epochs: int = 0


def fit(
    network: nn.Module,
    objective: nn.Module,
    stage: Stage,
    epochs: Sequence[Sequence[Row]],
    dev: Sequence[Row],
    *,
    seed: int,
    checkpoint: Path,
    on_step: OnStep,
) -> None:
    """Train in place. With the same arguments, it carries on from `checkpoint` to the same end.

    `objective(outputs, batch)` is the loss, and `objective.on_dev` the one that stops training.
    """
    device = best_device()
    random = Random(seed)
    plan = [group_by_length(rows, stage.batch_size, random) for rows in epochs]
    batches = [(rows, rows is epoch[-1]) for epoch in plan for rows in epoch]
    network.to(device)
    objective.to(device)
    optimiser = Optimiser(network, stage, len(batches))
    progress = _Progress()
    if checkpoint.exists():
        saved = load_checkpoint(checkpoint, device)
        network.load_state_dict(saved["network"])
        optimiser.restore(saved["optimiser"])
        progress = _Progress(**saved["progress"])
    elif stage.probe and isinstance(network, Network):
        probe(network, objective.get_submodule("labels"), epochs[0], seed)

    saved_at = time.monotonic()
    while progress.step < len(batches) and progress.stale_epochs < (stage.patience or 1):
        rows, ends_epoch = batches[progress.step]
        # Seeding each step makes dropout the same whether or not the run was interrupted.
        torch.manual_seed(seed + progress.step)
        batch = collate(rows, device)
        network.train()
        with mixed_precision(device):
            outputs = network(batch.ids, batch.mask)
        loss = objective(outputs, batch)
        if not loss.isfinite():
            raise UmbrageError("Training has diverged.\nUse a lower learning_rate.")
        loss.backward()
        optimiser.step(progress.step)
        progress.step += 1
        if ends_epoch and stage.patience and dev:
            if stage.watch == "f1" and isinstance(network, Network):
                _keep_if_best(progress, network, dev_f1_shortfall(network, dev))
            else:
                _keep_if_best(progress, network, dev_loss(network, objective, dev))
        if ends_epoch or time.monotonic() - saved_at > _SECONDS_BETWEEN_CHECKPOINTS:
            state = {"network": network.state_dict(), "optimiser": optimiser.state()}
            save_checkpoint(checkpoint, {**state, "progress": vars(progress)})
            saved_at = time.monotonic()
        on_step(progress.step, len(batches), loss.item())
    if progress.best_weights:
        network.load_state_dict(progress.best_weights)
    network.cpu().eval()


def _keep_if_best(progress: _Progress, network: nn.Module, loss: float) -> None:
    if loss < progress.best_loss:
        progress.best_loss, progress.stale_epochs = loss, 0
        progress.best_weights = copy.deepcopy(network.state_dict())
    else:
        progress.stale_epochs += 1
