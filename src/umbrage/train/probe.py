"""Fit a network's output layers with the rest frozen.

From random output layers, the first steps of fine-tuning undo part of what the encoder knows,
and a few hundred rows cannot teach it back.
"""

from collections.abc import Callable, Sequence
from contextlib import ExitStack
from random import Random

import torch
from torch import Tensor, nn
from torch.nn import functional

from umbrage.train.batches import Row
from umbrage.train.network import Network
from umbrage.train.predicting import predict

LabelLoss = Callable[[Tensor, Tensor], Tensor]
"""The mean loss of logits, given targets."""

_MOST_ROWS = 2000
# Against the summed loss, on standardised inputs.
_RIDGE = 1000.0


def probe(network: Network, loss: LabelLoss, rows: Sequence[Row], seed: int) -> None:
    sample = Random(seed).sample(rows, min(len(rows), _MOST_ROWS))
    outputs = [
        [part for part in head.modules() if isinstance(part, nn.Linear)][-1]
        for head in network.heads
    ]
    markers = [network.evidence.in_context, network.evidence.alone]
    inputs, targets = _inputs(network, [*outputs, *markers], sample)
    for layer in outputs:
        _fit(layer, inputs[layer], targets, loss)
    # A linear function of the mean token is the mean of that function of each token.
    for layer in markers:
        _fit(layer, inputs[layer], targets[:, network.tree.thresholded_columns], _yes_or_no)


def _inputs(
    network: Network, layers: Sequence[nn.Linear], rows: Sequence[Row]
) -> tuple[dict[nn.Linear, Tensor], Tensor]:
    """What each layer is given for each row, and the rows' targets."""
    given: dict[nn.Module, Tensor] = {}
    seen, targets = [], []
    with ExitStack() as hooks:
        for layer in layers:
            hooks.enter_context(
                layer.register_forward_pre_hook(lambda part, args: given.update({part: args[0]}))
            )
        for _, batch, _ in predict(network, rows):
            seen.append([_per_row(given[layer].float(), batch.mask) for layer in layers])
            targets.append(batch.targets)
    columns = map(torch.cat, zip(*seen, strict=True))
    return dict(zip(layers, columns, strict=True)), torch.cat(targets)


def _per_row(values: Tensor, mask: Tensor) -> Tensor:
    if values.ndim == 2:
        return values
    return (values * mask.unsqueeze(-1)).sum(1) / mask.sum(1, keepdim=True)


def _fit(layer: nn.Linear, features: Tensor, targets: Tensor, loss: LabelLoss) -> None:
    mean, spread = features.mean(0), features.std(0)
    # A unit that barely moves here would otherwise get a weight that int8 rounding upsets.
    spread = spread + spread.mean() + 1e-6
    standard = 2 * (features - mean) / spread
    weight, bias = (torch.zeros_like(part, requires_grad=True) for part in layer.parameters())
    optimiser = torch.optim.LBFGS([weight, bias], max_iter=50, line_search_fn="strong_wolfe")

    def objective() -> Tensor:
        optimiser.zero_grad()
        penalty = _RIDGE / 2 * weight.square().sum() / len(features)
        value = loss(functional.linear(standard, weight, bias), targets) + penalty
        value.backward()
        return value

    optimiser.step(objective)
    with torch.no_grad():
        layer.weight.copy_(2 * weight / spread)
        layer.bias.copy_(bias - layer.weight @ mean)


def _yes_or_no(logits: Tensor, targets: Tensor) -> Tensor:
    each = functional.binary_cross_entropy_with_logits(
        logits, targets.nan_to_num(), reduction="none"
    )
    return (each * ~targets.isnan()).sum(1).mean()
