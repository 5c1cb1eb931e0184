"""The one training loop."""

import copy
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from random import Random
from typing import Any

import numpy as np
import torch

from umbrage.files import whole_or_nothing
from umbrage.recipe.stage import Stage
from umbrage.train.batches import Row, collate, group_by_length
from umbrage.train.hardware import best_device, mixed_precision
from umbrage.train.losses import Objective
from umbrage.train.network import Network
from umbrage.train.optimiser import Optimiser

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
    network: Network,
    stage: Stage,
    epochs: Sequence[Sequence[Row]],
    dev: Sequence[Row],
    *,
    seed: int,
    checkpoint: Path,
    on_step: OnStep,
) -> None:
    """Train in place. With the same arguments, it carries on from `checkpoint` to the same end."""
    device = best_device()
    random = Random(seed)
    plan = [group_by_length(rows, stage.batch_size, random) for rows in epochs]
    batches = [(rows, rows is epoch[-1]) for epoch in plan for rows in epoch]
    network.to(device)
    objective = Objective(stage.loss, network, np.stack([row.targets for row in epochs[0]]))
    objective.to(device)
    optimiser = Optimiser(network, stage, len(batches))
    progress = _Progress()
    if checkpoint.exists():
        saved = torch.load(checkpoint, map_location=device, weights_only=True)
        network.load_state_dict(saved["network"])
        optimiser.restore(saved["optimiser"])
        progress = _Progress(**saved["progress"])

    saved_at = time.monotonic()
    while progress.step < len(batches) and progress.stale_epochs != stage.patience:
        rows, ends_epoch = batches[progress.step]
        # Seeding each step makes dropout the same whether or not the run was interrupted.
        torch.manual_seed(seed + progress.step)
        batch = collate(rows, device)
        network.train()
        with mixed_precision(device):
            outputs = network(batch.ids, batch.mask)
        loss = objective(outputs, batch)
        loss.backward()
        optimiser.step(progress.step)
        progress.step += 1
        if ends_epoch and stage.patience and dev:
            _keep_if_best(progress, network, _dev_loss(network, objective, dev, device))
        if ends_epoch or time.monotonic() - saved_at > _SECONDS_BETWEEN_CHECKPOINTS:
            state = {"network": network.state_dict(), "optimiser": optimiser.state()}
            with whole_or_nothing(checkpoint) as partial, partial.open("wb") as file:
                torch.save({**state, "progress": vars(progress)}, file)
            saved_at = time.monotonic()
        on_step(progress.step, len(batches), loss.item())
    if progress.best_weights:
        network.load_state_dict(progress.best_weights)
    network.cpu().eval()


def _keep_if_best(progress: _Progress, network: Network, loss: float) -> None:
    if loss < progress.best_loss:
        progress.best_loss, progress.stale_epochs = loss, 0
        progress.best_weights = copy.deepcopy(network.state_dict())
    else:
        progress.stale_epochs += 1


@torch.no_grad()
def _dev_loss(
    network: Network, objective: Objective, dev: Sequence[Row], device: torch.device
) -> float:
    network.eval()
    total = 0.0
    for rows in group_by_length(dev, 64, Random(0)):
        batch = collate(rows, device)
        with mixed_precision(device):
            logits = network(batch.ids, batch.mask).logits[-1]
        total += objective.labels(logits, batch.targets).item() * len(rows)
    return total / len(dev)
