"""Encoders made cheaper before they are trained."""

import pytest
import torch
from transformers import AutoConfig, AutoModel

from umbrage import UmbrageError
from umbrage.recipe.architecture import Architecture
from umbrage.train.batches import Batch
from umbrage.train.pruning import prune

SHAPE = {
    "vocab_size": 90,
    "pad_token_id": 0,
    "hidden_size": 32,
    "num_hidden_layers": 5,
    "num_attention_heads": 2,
    "intermediate_size": 64,
    "initializer_range": 0.2,
}
IDS = torch.randint(5, 90, (40, 20), generator=torch.Generator().manual_seed(0))


def encoder(kind):
    torch.manual_seed(0)
    return AutoModel.from_config(AutoConfig.for_model(kind, **SHAPE)).eval()


def pruned(kind, **settings):
    network, mask = encoder(kind), torch.ones_like(IDS)
    prune(network, Architecture(encoder=kind, **settings), [Batch(IDS, mask, *[mask] * 3)])
    return network


@torch.no_grad()
def states(network):
    return network(IDS, output_hidden_states=True).hidden_states


def rebuilt(network):
    """As from a model folder, which has only the settings and the weights."""
    copy = AutoModel.from_config(network.config).eval()
    copy.load_state_dict(network.state_dict())
    return copy


@pytest.mark.parametrize("kind", ["bert", "roberta", "mpnet", "distilbert", "deberta-v2"])
def test_a_share_of_the_layers_gives_the_states_of_that_depth(kind):
    found = states(rebuilt(pruned(kind, layers=0.6)))
    assert len(found) == 4
    assert torch.equal(found[-1], states(encoder(kind))[3])


def test_listed_layers_are_the_ones_kept():
    kept, whole = pruned("bert", layers=[0, 3]).encoder.layer, encoder("bert").encoder.layer
    assert len(kept) == 2
    assert torch.equal(kept[1].output.dense.weight, whole[3].output.dense.weight)


def test_an_encoder_whose_layers_share_weights_keeps_them_all():
    assert len(states(pruned("albert", layers=1))) == 6
    with pytest.raises(UmbrageError, match="Set layers=1"):
        pruned("albert", layers=0.6)


@pytest.mark.parametrize("kind", ["bert", "roberta"])
def test_narrowed_blocks_stay_nearer_the_original_the_more_they_keep(kind):
    original = states(encoder(kind))[1]
    narrow, wider = (rebuilt(pruned(kind, feed_forward=width)) for width in (8, 48))
    assert narrow.encoder.layer[0].intermediate.dense.out_features == 8
    errors = [(states(each)[1] - original).square().mean() for each in (narrow, wider)]
    assert errors[1] < errors[0] / 3


def test_a_block_that_is_narrow_enough_is_left_alone():
    assert torch.equal(states(pruned("bert", feed_forward=512))[-1], states(encoder("bert"))[-1])
