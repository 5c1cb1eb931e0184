"""From an encoder's states to logits: a pooling, then a head."""

from collections.abc import Callable
from itertools import pairwise

import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import PackedSequence, pack_padded_sequence

from umbrage.recipe.architecture import Architecture, Head


class Pooling(nn.Module):
    """[texts, tokens, width] and a mask, to [texts, `self.width`]."""

    def __init__(self, width: int, _: Architecture) -> None:
        super().__init__()
        self.width = width


class First(Pooling):
    def forward(self, states: Tensor, _: Tensor) -> Tensor:
        return states[:, 0]


class Mean(Pooling):
    def forward(self, states: Tensor, mask: Tensor) -> Tensor:
        present = mask.unsqueeze(-1).to(states.dtype)
        return (states * present).sum(1) / present.sum(1)


class MeanMax(Mean):
    def __init__(self, width: int, architecture: Architecture) -> None:
        super().__init__(2 * width, architecture)

    def forward(self, states: Tensor, mask: Tensor) -> Tensor:
        padding = 1 - mask.unsqueeze(-1).to(states.dtype)
        return torch.cat([super().forward(states, mask), (states - 1e4 * padding).max(1).values], 1)


class BiGru(Pooling):
    """The last state of each direction of a GRU over the tokens (Edalat et al. 2022)."""

    def __init__(self, width: int, architecture: Architecture) -> None:
        super().__init__(2 * architecture.gru_width, architecture)
        self.gru = nn.GRU(
            width,
            architecture.gru_width,
            architecture.gru_layers,
            batch_first=True,
            bidirectional=True,
        )

    def forward(self, states: Tensor, mask: Tensor) -> Tensor:
        tokens: Tensor | PackedSequence = states.float()
        # A lone text has no padding to skip, and export cannot trace the packing.
        if len(states) > 1:
            lengths = mask.sum(1).cpu()
            tokens = pack_padded_sequence(states.float(), lengths, True, enforce_sorted=False)
        with torch.autocast(states.device.type, enabled=False):
            last = self.gru(tokens)[1]
        return torch.cat([last[-2], last[-1]], 1)


def dense(head: Head, inputs: int, outputs: int) -> nn.Sequential:
    widths = [inputs, *head.hidden]
    layers: list[nn.Module] = []
    for before, after in pairwise(widths):
        layers += [nn.Dropout(head.dropout), nn.Linear(before, after), nn.GELU()]
    return nn.Sequential(*layers, nn.Dropout(head.dropout), nn.Linear(widths[-1], outputs))


def layer_norm(head: Head, inputs: int, outputs: int) -> nn.Sequential:
    """A layer norm before each linear layer, and no activation (Maimaitituoheti et al. 2022)."""
    layers: list[nn.Module] = []
    for before, after in pairwise([inputs, *head.hidden, outputs]):
        layers += [nn.LayerNorm(before), nn.Dropout(head.dropout), nn.Linear(before, after)]
    return nn.Sequential(*layers)


POOLINGS: dict[str, type[Pooling]] = {
    "first": First,
    "mean": Mean,
    "mean_max": MeanMax,
    "bigru": BiGru,
}
HEADS: dict[str, Callable[[Head, int, int], nn.Sequential]] = {
    "dense": dense,
    "layer_norm": layer_norm,
}
