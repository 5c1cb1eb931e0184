"""An encoder with heads: one at the end, any early ones, and one that marks words."""

from dataclasses import dataclass

import torch
from torch import Tensor, nn
from transformers import PreTrainedModel

from umbrage.labels import LabelTree
from umbrage.recipe.architecture import Architecture
from umbrage.train.evidence import EvidenceHead
from umbrage.train.heads import HEADS, POOLINGS

LARGEST_LOGIT = 30.0


@dataclass(frozen=True)
class Outputs:
    logits: list[Tensor]
    """[texts, labels] from each exit, the final one last."""
    evidence: Tensor
    """From EvidenceHead, for the thresholded labels."""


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
        pools = [POOLINGS[architecture.pooling](width, architecture) for _ in self.depths]
        self.pools = nn.ModuleList(pools)
        self.heads = nn.ModuleList(
            HEADS[architecture.head.name](architecture.head, pool.width, len(tree.names))
            for pool in pools
        )
        self.evidence = EvidenceHead(width, len(tree.thresholded))
        self.scores = TreeScores(tree)

    def forward(self, ids: Tensor, mask: Tensor) -> Outputs:
        states = self.encoder(
            input_ids=ids, attention_mask=mask, output_hidden_states=True
        ).hidden_states
        logits = [
            head(pool(states[depth], mask))
            for depth, pool, head in zip(self.depths, self.pools, self.heads, strict=True)
        ]
        # The first exit's layer is the one that every text reaches.
        return Outputs(logits, self.evidence(states[0], states[self.depths[0]]))
