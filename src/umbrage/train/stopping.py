"""What early stopping follows on the dev rows. Lower is better."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from torch import nn

from umbrage.evaluate.metrics import macro_f1
from umbrage.evaluate.predictions import predicted_labels
from umbrage.evaluate.thresholds import DEFAULT_THRESHOLD
from umbrage.train.batches import Row
from umbrage.train.network import Network
from umbrage.train.predicting import predict


@torch.no_grad()
def dev_loss(network: nn.Module, objective: Any, dev: Sequence[Row]) -> float:
    losses = (
        objective.on_dev(outputs, batch).item() * len(batch.ids)
        for _, batch, outputs in predict(network, dev)
    )
    return float(sum(losses) / len(dev))


@torch.no_grad()
def dev_f1_shortfall(network: Network, dev: Sequence[Row]) -> float:
    """One minus the macro-F1 of the finest labels that the rows have."""
    pairs = [
        (network.scores(outputs.logits[-1]), batch.targets)
        for _, batch, outputs in predict(network, dev)
    ]
    scores, targets = (torch.cat(parts).cpu().numpy() for parts in zip(*pairs, strict=True))
    tree = network.tree
    known = dict(zip(tree.names, ~np.isnan(targets).all(0), strict=True))
    finest = [known[name] and not any(map(known.get, tree.children(name))) for name in tree.names]
    given = predicted_labels(tree, dict.fromkeys(tree.thresholded, DEFAULT_THRESHOLD), scores)
    return 1 - float(np.nan_to_num(macro_f1(targets[:, finest], given[:, finest]).value))
