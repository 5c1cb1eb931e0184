"""Each loss against an example worked by hand."""

from math import log, nan

import numpy as np
import pytest
import torch

from umbrage.labels import LabelTree
from umbrage.recipe.stage import Loss
from umbrage.train.losses import LOSSES

BINARY = LabelTree(names=("rude",))
CLASSES = LabelTree(names=("a", "b", "c"), exclusive=("",))
TWO_LEVELS = LabelTree(names=("a", "b", "a/1", "a/2", "b/1", "b/2"), exclusive=("", "a", "b"))


def loss_of(tree, odds, targets, seen=None, **settings):
    """`odds` are the exponentials of the logits; `seen` are the training rows' targets."""
    settings = Loss(**settings)
    loss = LOSSES[settings.name](settings, tree, np.array(seen or targets, dtype=np.float32))
    return loss(torch.tensor(odds).log(), torch.tensor(targets).float()).item()


def test_cross_entropy():
    assert loss_of(CLASSES, [[7.0, 2, 1]], [[0, 1, 0]]) == pytest.approx(-log(0.2))
    assert loss_of(BINARY, [[4.0], [4]], [[1], [0]]) == pytest.approx(-(log(0.8) + log(0.2)) / 2)


def test_a_missing_label_costs_nothing():
    assert loss_of(BINARY, [[4.0], [9]], [[1], [nan]]) == pytest.approx(-log(0.8) / 2)


def test_balanced_gives_each_class_half_of_the_weight():
    # Each count is smoothed by one, so these are a quarter and three quarters.
    seen = [[1]] * 24 + [[0]] * 74
    yes, no = (loss_of(BINARY, [[4.0]], [[label]], seen, name="balanced") for label in (1, 0))
    assert yes == pytest.approx(-log(0.8) * 0.5 / 0.25)
    assert no == pytest.approx(-log(0.2) * 0.5 / 0.75)


def test_class_weights():
    loss = loss_of(BINARY, [[4.0], [4]], [[1], [0]], class_weights={"rude": 4})
    assert loss == pytest.approx(-(4 * log(0.8) + log(0.2)) / 2)


@pytest.mark.parametrize("beta", [0, 0.1, 0.25])
def test_hierarchical_is_beta_times_coarse_plus_fine(beta):
    # The finest classes have probabilities .45, .15, .2 and .2, so "a" has .6.
    odds, truth = [[3.0, 2, 3, 1, 1, 1]], [[1, 0, 0, 1, 0, 0]]
    loss = loss_of(TWO_LEVELS, odds, truth, name="hierarchical", beta=beta)
    assert loss == pytest.approx(-beta * log(0.45 + 0.15) - log(0.15))


def test_focal():
    loss = loss_of(CLASSES, [[7.0, 2, 1], [7, 2, 1]], [[1, 0, 0], [0, 1, 0]], name="focal")
    assert loss == pytest.approx(-(0.3**2 * log(0.7) + 0.8**2 * log(0.2)) / 2)
    assert loss_of(BINARY, [[4.0]], [[0]], name="focal") == pytest.approx(-(0.8**2) * log(0.2))


def test_focal_has_a_gradient_when_the_network_is_certain():
    settings, logits = Loss(name="focal", gamma=0.5), torch.tensor([[90.0]], requires_grad=True)
    LOSSES["focal"](settings, BINARY, np.ones((1, 1), np.float32))(
        logits, torch.ones(1, 1)
    ).backward()
    assert logits.grad.isfinite().all()
