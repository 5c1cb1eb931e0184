"""Make an encoder cheaper before it is trained: fewer layers, narrower feed-forward blocks."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn
from transformers import BertModel, PreTrainedModel, RobertaModel

from umbrage.errors import UmbrageError
from umbrage.recipe.architecture import Architecture
from umbrage.train.batches import Batch

_RIDGE = 1e-3


def prune(encoder: PreTrainedModel, architecture: Architecture, sample: Sequence[Batch]) -> None:
    kept = architecture.kept_layers(encoder.config.num_hidden_layers)
    if kept != tuple(range(encoder.config.num_hidden_layers)):
        _keep_layers(encoder, kept)
    if architecture.feed_forward is None:
        return
    if not isinstance(encoder, BertModel | RobertaModel):
        raise UmbrageError("'feed_forward' needs a BERT or RoBERTa encoder, such as a MiniLM.")
    if architecture.feed_forward < encoder.config.intermediate_size:
        for layer in encoder.encoder.layer:
            activations = _activations(encoder, layer.get_submodule("intermediate"), sample)
            up, down = (layer.get_submodule(f"{part}.dense") for part in ("intermediate", "output"))
            assert isinstance(up, nn.Linear)
            assert isinstance(down, nn.Linear)
            _narrow(up, down, activations, architecture.feed_forward)
        encoder.config.intermediate_size = architecture.feed_forward


def _keep_layers(encoder: PreTrainedModel, kept: Sequence[int]) -> None:
    config = encoder.config
    stacks = [
        name
        for name, module in encoder.named_modules()
        if isinstance(module, nn.ModuleList) and len(module) == config.num_hidden_layers
    ]
    # A stored network is rebuilt from its number of layers, so they must all be alike.
    if len(stacks) != 1 or getattr(config, "layer_types", None):
        raise UmbrageError(f"A {config.model_type} must keep all of its layers.\nSet layers=1.")
    layers = list(encoder.get_submodule(stacks[0]).children())
    encoder.set_submodule(stacks[0], nn.ModuleList(layers[index] for index in kept))
    config.num_hidden_layers = len(kept)


@torch.no_grad()
def _activations(encoder: nn.Module, block: nn.Module, sample: Sequence[Batch]) -> Tensor:
    seen: list[Tensor] = []
    with block.register_forward_hook(lambda _module, _inputs, output: seen.append(output)):
        for batch in sample:
            encoder(input_ids=batch.ids, attention_mask=batch.mask)
    return torch.cat(
        [output[batch.mask.bool()] for output, batch in zip(seen, sample, strict=True)]
    )


@torch.no_grad()
def _narrow(up: nn.Linear, down: nn.Linear, activations: Tensor, width: int) -> None:
    """Keep the units that move the output most, and refit them to stand in for the rest."""
    kept = (activations.std(0) * down.weight.norm(dim=0)).topk(width).indices
    wanted = activations @ down.weight.T
    mean = activations[:, kept].mean(0)
    centred = activations[:, kept] - mean
    gram = centred.T @ centred
    gram += _RIDGE * gram.diagonal().mean() * torch.eye(width)
    solution = torch.linalg.solve(gram, centred.T @ (wanted - wanted.mean(0)))
    down.bias.add_(wanted.mean(0) - mean @ solution)
    down.weight = nn.Parameter(solution.T.contiguous())
    up.weight, up.bias = nn.Parameter(up.weight[kept]), nn.Parameter(up.bias[kept])
    up.out_features = down.in_features = width
