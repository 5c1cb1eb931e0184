"""Exported graphs against the float networks that they came from."""

import numpy as np
import pytest
import tiny
import torch
from tokenizers import Tokenizer
from transformers import AutoConfig, AutoModel

from umbrage import UmbrageError
from umbrage.bundle import Manifest, ModelFolder
from umbrage.export.checking import check_export
from umbrage.export.member import export_member
from umbrage.recipe.base import StoredMember
from umbrage.runtime import load_scorer
from umbrage.runtime.graph import Graph, never_exit
from umbrage.text import Lexicon, Normaliser
from umbrage.train.encoders import adjust_config, drop_pooler
from umbrage.train.evidence import token_weights
from umbrage.train.member import TrainedMember
from umbrage.train.network import Network
from umbrage.train.restoring import restore

SHAPE = {
    "vocab_size": 90,
    "hidden_size": 32,
    "num_hidden_layers": 2,
    "num_attention_heads": 2,
    "intermediate_size": 64,
    "max_position_embeddings": 40,
    # Large enough that a wrong position or a missing layer shows in the scores.
    "initializer_range": 0.2,
}
DEBERTA_V3 = {
    "relative_attention": True,
    "position_buckets": 16,
    "pos_att_type": ["p2c", "c2p"],
    "share_att_key": True,
    "position_biased_input": False,
}
NETWORKS = {
    "bert": ("bert", {}, {}, True),
    "roberta": ("roberta", {"pad_token_id": 0}, {"pooling": "first"}, True),
    "xlm-roberta": ("xlm-roberta", {}, {"pooling": "mean"}, True),
    "layer norm head": ("bert", {}, {"head": {"name": "layer_norm", "hidden": [64]}}, True),
    "bigru": ("bert", {}, {"pooling": "bigru", "gru_width": 8}, False),
    "mpnet": ("mpnet", {}, {}, False),
    "distilbert": ("distilbert", {"hidden_dim": 64}, {}, False),
    "deberta": ("deberta-v2", DEBERTA_V3, {}, False),
    "bigbird": ("big_bird", {}, {}, False),
}


def export(folder, tiny_encoder, kind, config, architecture):
    recipe = tiny.toy_recipe(kind, architecture)
    (member,) = recipe.members
    torch.manual_seed(0)
    config = adjust_config(AutoConfig.for_model(kind, **SHAPE, **config), None)
    network = Network(
        drop_pooler(AutoModel.from_config(config)), member.network, recipe.task
    ).eval()
    tokenizer = Tokenizer.from_file(str(tiny_encoder / "tokenizer.json"))
    sample = [torch.randint(5, 90, (length,)).tolist() for length in range(2, 33)]
    trained = TrainedMember(network, tokenizer, Normaliser(member.normaliser, Lexicon()), sample)
    manifest = Manifest(
        name="toy",
        languages=(),
        task=recipe.task,
        thresholds=dict.fromkeys(recipe.task.thresholded, 0.5),
        members=(export_member(trained, member, folder),),
    )
    return network, ModelFolder.seal(folder, manifest)


@torch.no_grad()
def float_outputs(network, ids):
    outputs = network(ids, torch.ones_like(ids))
    return network.scores(outputs.logits[-1]).numpy(), token_weights(outputs.evidence).numpy()


@pytest.mark.parametrize(
    ("kind", "config", "architecture", "fused"), NETWORKS.values(), ids=NETWORKS
)
def test_the_graph_and_its_restored_network_match_the_float_one(
    tmp_path, tiny_encoder, kind, config, architecture, fused
):
    network, model = export(tmp_path, tiny_encoder, kind, config, architecture)
    graph = model.member_files("main").graph
    int8, restored = Graph(graph), restore(StoredMember.of(model)).network
    assert int8.is_fused == fused
    assert (b"MatMulIntegerToFloat" if fused else b"DynamicQuantizeMatMul") in graph.read_bytes()
    for length in (3, 11, 32):
        ids = torch.randint(5, 90, (1, length))
        expected = float_outputs(network, ids)
        exported = list(map(np.stack, int8.explained(ids.tolist(), never_exit(network.tree))))
        for found in (exported, float_outputs(restored, ids)):
            assert found[0] == pytest.approx(expected[0], abs=0.03)
            assert found[1] == pytest.approx(expected[1], abs=0.05)


def test_a_graph_that_differs_from_its_network_is_refused(tmp_path, tiny_encoder):
    network, model = export(tmp_path, tiny_encoder, "bert", {}, {})
    with torch.no_grad():
        network.heads[-1][-1].bias += 5
    with pytest.raises(UmbrageError, match="cannot be exported"):
        check_export(network, model.member_files("main").graph, [[2, 7, 3]])


def test_a_text_leaves_early_only_when_it_is_clear_of_the_threshold(tiny_model):
    model = ModelFolder.open(tiny_model)
    restored = restore(StoredMember.of(model))
    text = "thanks that was a good reply"
    ids = torch.tensor([restored.tokenizer.encode(text).ids])
    early, final = (
        restored.network.scores(logits)[0].detach().numpy()
        for logits in restored.network(ids, torch.ones_like(ids)).logits
    )

    def is_early(rude_threshold):
        (found,) = load_scorer(model, [{"rude": rude_threshold, "spam": 0.9}]).score_many([text])
        return abs(np.log(found / early)).max() < abs(np.log(found / final)).max()

    assert is_early(0.9)
    assert not is_early(float(early[0]))
