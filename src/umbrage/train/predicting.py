"""Run a network on rows without training it."""

from collections.abc import Iterator, Sequence
from random import Random
from typing import Any

import torch
from torch import nn

from umbrage.train.batches import Batch, Row, collate, group_by_length
from umbrage.train.hardware import mixed_precision


@torch.no_grad()
def predict(network: nn.Module, rows: Sequence[Row]) -> Iterator[tuple[list[Row], Batch, Any]]:
    """Groups of the rows, each with its batch and the network's outputs."""
    device = next(network.parameters()).device
    network.eval()
    # Masked words are drawn by chance, and each epoch must face the same ones.
    torch.manual_seed(0)
    for group in group_by_length(rows, 32, Random(0)):
        batch = collate(group, device)
        with mixed_precision(device):
            outputs = network(batch.ids, batch.mask)
        yield group, batch, outputs
