"""The one training loop, on the toy task."""

from dataclasses import replace

import numpy as np
import pytest
import tiny
import torch
from sklearn.metrics import roc_auc_score

from umbrage import UmbrageError
from umbrage.data.examples import Example
from umbrage.train.batches import RowEncoder, collate
from umbrage.train.member import train_member
from umbrage.train.mining import hardest_rows

RUDE = 0


class Stop(Exception):
    pass


@pytest.fixture
def train(tiny_encoder, tmp_path):
    def train(place="a", examples=None, seed=0, stop_at=None, seen=None, **stage):
        def on_step(done, _steps, _loss):
            if seen is not None:
                seen.append(done)
            if done == stop_at:
                raise Stop

        recipe = tiny.toy_recipe(tiny_encoder, {"dropout": 0.1}, {"epochs": 3, **stage})
        return train_member(
            recipe.members[0],
            recipe.task,
            examples or tiny.toy_examples(100),
            seed=seed,
            checkpoints=tmp_path / place,
            watch=lambda _stage: on_step,
        )

    return train


def same_weights(first, second):
    pairs = zip(first.network.parameters(), second.network.parameters(), strict=True)
    return all(torch.equal(*pair) for pair in pairs)


@torch.no_grad()
def scores(trained, text):
    batch = collate(
        [RowEncoder(trained.normaliser, trained.tokenizer, 32)(Example(text, np.zeros(4)))]
    )
    return trained.network.scores(trained.network(batch.ids, batch.mask).logits[-1])[0]


def test_the_seed_decides_the_model(train):
    first = train("a")
    assert same_weights(first, train("b"))
    assert not same_weights(first, train("c", seed=1))


def test_a_resumed_run_equals_an_unbroken_one(train):
    settings = {"probe": True, "patience": 2}
    with pytest.raises(Stop):
        train("broken", stop_at=7, **settings)
    steps = []
    resumed = train("broken", seen=steps, **settings)
    assert steps[0] == 6, "the first epoch has five steps"
    assert same_weights(resumed, train("unbroken", **settings))


def test_other_data_does_not_pick_up_a_checkpoint(train):
    with pytest.raises(Stop):
        train(stop_at=7)
    steps = []
    train(examples=tiny.toy_examples(101), seen=steps)
    assert steps[0] == 1


def test_a_damaged_checkpoint_is_named(train, tmp_path):
    train(epochs=1)
    (checkpoint,) = (tmp_path / "a").glob("*.pt")
    checkpoint.write_bytes(checkpoint.read_bytes()[:1000])
    with pytest.raises(UmbrageError, match=f"{checkpoint.name} is damaged"):
        train(epochs=1)


@pytest.mark.parametrize("watch", ["loss", "f1"])
def test_training_stops_when_dev_gets_no_better(train, watch):
    contrary = [
        replace(row, targets=np.array([1 - row.targets[RUDE], *[np.nan] * 3], dtype=np.float32))
        if row.split == "dev"
        else row
        for row in tiny.toy_examples(100)
    ]
    steps = []
    train(examples=contrary, seen=steps, epochs=30, patience=1, watch=watch)
    assert steps[-1] < 50


def test_a_missing_label_is_not_a_no(train):
    examples = tiny.toy_examples(400)
    for row in [row for row in examples if row.targets[RUDE]][30:]:
        row.targets[RUDE] = np.nan
    assert scores(train(examples=examples, epochs=6, probe=True), "you idiot here")[RUDE] > 0.6


def test_a_soft_label_is_learned_as_a_probability(train):
    examples = tiny.toy_examples(400)
    for row in examples:
        row.targets[RUDE] *= 0.6
    assert scores(train(examples=examples, epochs=6, probe=True), "you idiot here")[
        RUDE
    ] == pytest.approx(0.6, abs=0.12)


def test_the_probe_alone_ranks_the_toy_rows(train):
    trained = train(examples=tiny.toy_examples(400), probe=True, epochs=1, learning_rate=1e-9)
    texts, labels = zip(*tiny.toy_rows(100, seed=1), strict=True)
    found = [scores(trained, text)[RUDE] for text in texts]
    assert roc_auc_score([label == "rude" for label in labels], found) > 0.7


def test_frozen_layers_stay_as_they_were_while_the_rest_learn(train):
    short, long = (train(f"{n}", epochs=n, frozen=0.5).network for n in (1, 2))
    others = dict(long.named_parameters())
    moved = {name for name, each in short.named_parameters() if not torch.equal(each, others[name])}
    assert any(".layer.1." in name for name in moved)
    assert not any(".layer.0." in name or "embeddings" in name for name in moved)


def test_the_hardest_rows_of_a_source_are_kept_and_other_sources_stay_whole(train):
    examples = tiny.toy_examples(400)
    trained = train(examples=examples, epochs=6, probe=True)
    encode = RowEncoder(trained.normaliser, trained.tokenizer, 32)
    fine = np.array([0, *[np.nan] * 3], dtype=np.float32)
    texts = ["thanks here", "you idiot here", "here thanks", "thanks"]
    drawn = [*(Example(text, fine, source="pool") for text in texts), *examples[:3]]
    kept = hardest_rows(drawn, {"pool": 0.25}, trained.network, encode)
    assert len(kept) == 4
    assert kept[-1].ids.tolist() == encode(drawn[1]).ids.tolist()
