"""An encoder with heads: one at the end, any early ones, and one that marks words."""

from dataclasses import dataclass
from itertools import pairwise

import torch
from torch import Tensor, nn
from transformers import PreTrainedModel

from umbrage.labels import LabelTree
from umbrage.recipe.architecture import Architecture, Head

LARGEST_LOGIT = 30.0


@dataclass(frozen=True)
class Outputs:
    logits: list[Tensor]
    """[texts, labels] from each exit, the final one last."""
    evidence: Tensor
    """[texts, tokens, thresholded labels]: logits that a token carries the label."""


class TreeScores(nn.Module):
    """Logits to probabilities, by the chain rule down the label tree."""

    rivalry: Tensor
    independence: Tensor
    ancestry: Tensor

    def __init__(self, tree: LabelTree) -> None:
        super().__init__()
        for name in ("rivalry", "independence", "ancestry"):
            self.register_buffer(name, torch.from_numpy(getattr(tree, name)()), persistent=False)

    def log_given_parent(self, logits: Tensor) -> Tensor:
        """A softmax among exclusive siblings; a sigmoid is a softmax against a logit of 0."""
        logits = logits.float().clamp(-LARGEST_LOGIT, LARGEST_LOGIT)
        return logits - (logits.exp() @ self.rivalry + self.independence).log()

    def forward(self, logits: Tensor) -> Tensor:
        return (self.log_given_parent(logits) @ self.ancestry).exp()


class Network(nn.Module):
    def __init__(
        self, encoder: PreTrainedModel, architecture: Architecture, tree: LabelTree
    ) -> None:
        super().__init__()
        self.architecture = architecture
        self.tree = tree
        self.encoder = encoder
        self.depths = [*sorted(architecture.exits), encoder.config.num_hidden_layers]
        width = encoder.config.hidden_size
        pooled = width * (2 if architecture.pooling == "mean_max" else 1)
        self.heads = nn.ModuleList(
            _dense_head(architecture.head, pooled, len(tree.names)) for _ in self.depths
        )
        self.evidence = nn.Linear(width, len(tree.thresholded))
        self.scores = TreeScores(tree)

    def forward(self, ids: Tensor, mask: Tensor) -> Outputs:
        states = self.encoder(
            input_ids=ids, attention_mask=mask, output_hidden_states=True
        ).hidden_states
        logits = [
            head(self._pool(states[depth], mask))
            for depth, head in zip(self.depths, self.heads, strict=True)
        ]
        # The first exit's layer is the one that every text reaches.
        return Outputs(logits, self.evidence(states[self.depths[0]]))

    def _pool(self, states: Tensor, mask: Tensor) -> Tensor:
        if self.architecture.pooling == "first":
            return states[:, 0]
        present = mask.unsqueeze(-1).to(states.dtype)
        mean = (states * present).sum(1) / present.sum(1)
        if self.architecture.pooling == "mean":
            return mean
        return torch.cat([mean, (states - 1e4 * (1 - present)).max(1).values], dim=-1)


def _dense_head(head: Head, inputs: int, outputs: int) -> nn.Sequential:
    widths = [inputs, *head.hidden]
    layers: list[nn.Module] = []
    for before, after in pairwise(widths):
        layers += [nn.Dropout(head.dropout), nn.Linear(before, after), nn.GELU()]
    return nn.Sequential(*layers, nn.Dropout(head.dropout), nn.Linear(widths[-1], outputs))
