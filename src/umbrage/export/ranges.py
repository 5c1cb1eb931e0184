"""The values that reach each linear layer, from which its fixed int8 scale is set."""

from collections.abc import Iterable
from contextlib import ExitStack
from functools import partial

import torch
from torch import Tensor, nn

from umbrage.train.network import Network

Ranges = dict[str, tuple[float, float]]


@torch.no_grad()
def input_ranges(network: Network, texts: Iterable[Iterable[int]]) -> Ranges:
    """The lowest and highest input of each layer, by name, over `texts` as token ids."""
    ranges: Ranges = {}

    def widen(name: str, _layer: nn.Module, inputs: tuple[Tensor, ...]) -> None:
        low, high = ranges.get(name, (0.0, 0.0))
        ranges[name] = (min(low, inputs[0].min().item()), max(high, inputs[0].max().item()))

    with ExitStack() as hooks:
        for name, module in network.named_modules():
            if isinstance(module, nn.Linear):
                hooks.enter_context(module.register_forward_pre_hook(partial(widen, name)))
        for text in texts:
            ids = torch.tensor([list(text)])
            network(ids, torch.ones_like(ids))
    return ranges
