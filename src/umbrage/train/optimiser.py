"""AdamW with warm-up and linear decay."""

import re
from typing import Any

import torch
from torch import nn
from transformers import PreTrainedModel

from umbrage.recipe.stage import Stage

_LAYER = re.compile(r"\blayers?\.(\d+)\.")


class Optimiser:
    def __init__(self, network: nn.Module, stage: Stage, steps: int) -> None:
        self._stage = stage
        self._steps = steps
        # Word embeddings are most of a small encoder, and a batch touches few: update only those.
        encoder = network.encoder
        assert isinstance(encoder, PreTrainedModel)
        embeddings = encoder.get_input_embeddings()
        assert isinstance(embeddings, nn.Embedding)
        embeddings.sparse = True
        frozen = int(stage.frozen * encoder.config.num_hidden_layers)
        for name, parameter in encoder.named_parameters():
            layer = _LAYER.search(name)
            parameter.requires_grad = (int(layer[1]) if layer else 0) >= frozen
        groups: dict[tuple[bool, bool], list[nn.Parameter]] = {}
        for name, parameter in network.named_parameters():
            if parameter is not embeddings.weight:
                kind = (name.startswith("encoder."), parameter.ndim > 1)
                groups.setdefault(kind, []).append(parameter)
        self._dense = [parameter for group in groups.values() for parameter in group]
        self._optimisers: list[torch.optim.Optimizer] = [
            torch.optim.SparseAdam(
                [{"params": [embeddings.weight], "rate": stage.embedding_rate}], betas=stage.betas
            ),
            torch.optim.AdamW(
                [
                    {
                        "params": parameters,
                        "rate": 1.0 if in_encoder else stage.head_rate,
                        "weight_decay": stage.weight_decay if is_matrix else 0.0,
                    }
                    for (in_encoder, is_matrix), parameters in groups.items()
                ],
                betas=stage.betas,
                fused=True,
            ),
        ]

    def step(self, number: int) -> None:
        """Apply and clear the gradients of step `number`, counted from 0."""
        stage = self._stage
        rising = (number + 1) / max(1.0, stage.warmup * self._steps)
        falling = 1 - (1 - stage.final_rate) * number / self._steps
        nn.utils.clip_grad_norm_(self._dense, 1.0, foreach=True)
        for optimiser in self._optimisers:
            for group in optimiser.param_groups:
                group["lr"] = stage.learning_rate * group["rate"] * min(rising, falling)
            optimiser.step()
            optimiser.zero_grad()

    def state(self) -> list[dict[str, Any]]:
        return [optimiser.state_dict() for optimiser in self._optimisers]

    def restore(self, states: list[dict[str, Any]]) -> None:
        for optimiser, state in zip(self._optimisers, states, strict=True):
            optimiser.load_state_dict(state)
