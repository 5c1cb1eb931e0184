"""What training starts from: a Hugging Face encoder, or a model that already knows a task."""

from dataclasses import dataclass, field

import torch
from tokenizers import Tokenizer
from torch import nn
from transformers import AutoConfig, PreTrainedModel

from umbrage.recipe.architecture import Architecture
from umbrage.recipe.base import find_base
from umbrage.text import Lexicon
from umbrage.train.encoders import encoder_config, load_encoder
from umbrage.train.network import Network
from umbrage.train.restoring import restore


@dataclass(frozen=True)
class Start:
    encoder: PreTrainedModel
    tokenizer: Tokenizer
    lexicon: Lexicon = field(default_factory=Lexicon)
    base: Network | None = None

    def extend(self, lexicon: Lexicon) -> Lexicon:
        """New words rank after the known ones, so that disguises are undone as they were."""
        known = self.lexicon
        return Lexicon(known.ranks | lexicon.ranks, dict.fromkeys([*known.rude, *lexicon.rude]))

    def hand_over(self, network: Network) -> None:
        """Give a new network the hidden layers of the base's heads, where they have its shape."""
        if self.base is None or self.base.architecture.pooling != network.architecture.pooling:
            return
        known = dict(zip(self.base.depths, self.base.heads, strict=True))
        same_task = self.base.tree.names == network.tree.names
        for depth, head in zip(network.depths, network.heads, strict=True):
            if depth in known:
                _copy_layers(known[depth], head, with_output=same_task)
        if same_task and self.base.depths[0] == network.depths[0]:
            _copy_layers(self.base.evidence, network.evidence, with_output=True)


def load_start(architecture: Architecture) -> Start:
    base = find_base(architecture.encoder)
    if base is None:
        return Start(*load_encoder(architecture))
    restored = restore(base, architecture.dropout)
    network = restored.network
    return Start(network.encoder, restored.tokenizer, restored.normaliser.lexicon, network)


def start_depth(encoder: str) -> int:
    """How many layers it has, found without loading any weights."""
    base = find_base(encoder)
    config = AutoConfig.for_model(**base.config) if base else encoder_config(encoder)
    return int(config.num_hidden_layers)


@torch.no_grad()
def _copy_layers(source: nn.Module, target: nn.Module, *, with_output: bool) -> None:
    # The last two parameters are the output layer's weight and bias.
    kept = slice(None if with_output else -2)
    old, new = (list(module.parameters())[kept] for module in (source, target))
    if [each.shape for each in old] == [each.shape for each in new]:
        for before, after in zip(old, new, strict=True):
            after.copy_(before)
