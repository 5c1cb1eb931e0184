"""Training that starts from a model folder."""

import json

import numpy as np
import pytest
import tiny
import torch

import umbrage
from umbrage import UmbrageError
from umbrage.bundle import BUNDLED, ModelFolder
from umbrage.recipe.architecture import Architecture
from umbrage.recipe.base import StoredMember
from umbrage.runtime import load_scorer
from umbrage.text import Lexicon
from umbrage.train.restoring import restore
from umbrage.train.start import load_start


def test_the_restored_bundled_network_scores_as_its_graph_does():
    model = ModelFolder.open(BUNDLED)
    restored = restore(StoredMember.of(model))
    texts = ["thanks for the detailed reply", "shut up you stupid worthless idiot"]
    for text, expected in zip(texts, load_scorer(model, ()).score_many(texts), strict=True):
        ids = torch.tensor([restored.tokenizer.encode(text).ids])
        logits = restored.network(ids, torch.ones_like(ids)).logits[-1]
        assert restored.network.scores(logits)[0].detach() == pytest.approx(expected, abs=0.05)


def test_a_model_carries_on_from_what_its_base_knew(tiny_model, tmp_path):
    recipe = tiny.toy_recipe(tiny_model, stage={"epochs": 1, "learning_rate": 1e-9})
    model = tiny.run_recipe(recipe, tiny.toy_examples(10), tmp_path / "model")
    before, after = (
        umbrage.load(path).check("you idiot here") for path in (tiny_model, model.path)
    )
    assert after.scores == pytest.approx(before.scores, abs=0.05)
    words = json.loads(model.member_files("main").lexicon.read_text())["words"]
    assert set(tiny.CUES.values()) <= set(words)


def test_new_words_rank_after_the_known_ones(tiny_model):
    start = load_start(Architecture(encoder=str(tiny_model)))
    extended = start.extend(Lexicon(["griefer", "idiot"]))
    assert list(extended.ranks) == [*start.lexicon.ranks, "griefer"]


def test_half_precision_checkpoints_train_in_float32(tiny_encoder, tmp_path):
    load_start(Architecture(encoder=str(tiny_encoder))).encoder.half().save_pretrained(tmp_path)
    for file in tiny_encoder.glob("tokenizer*"):
        (tmp_path / file.name).write_bytes(file.read_bytes())
    weights = next(load_start(Architecture(encoder=str(tmp_path))).encoder.parameters())
    assert weights.detach().numpy().dtype == np.float32


def test_a_folder_that_is_no_encoder_is_named(tmp_path):
    with pytest.raises(UmbrageError, match="could not be loaded"):
        load_start(Architecture(encoder=str(tmp_path)))
