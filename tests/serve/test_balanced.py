import numpy as np
import pytest

from umbrage.evaluate.balanced import UNFITTED, balanced_score, fit_balances
from umbrage.labels import LabelTree

TREE = LabelTree(names=("rude",))


def fit(scores, truth, threshold=0.4):
    columns = (np.array(values, dtype=np.float32)[:, None] for values in (scores, truth))
    return fit_balances(TREE, {"rude": threshold}, *columns)


def test_the_base_rate_is_taken_out_of_calibrated_scores():
    random = np.random.default_rng(0)
    scores = random.beta(0.3, 2.7, 40_000)
    balance = fit(scores, random.random(len(scores)) < scores)["rude"]
    # One text in ten is rude, so by Bayes' rule the odds rise ninefold.
    assert balanced_score(0.1, 0.4, balance) == pytest.approx(0.5, abs=0.02)
    assert balanced_score(0.5, 0.4, balance) == pytest.approx(0.9, abs=0.02)


def test_classes_that_do_not_overlap_give_no_certainty():
    balance = fit([0.0] * 30 + [1.0] * 30, [0] * 30 + [1] * 30)["rude"]
    assert 0.9 < balanced_score(1.0, 0.4, balance) < 0.99


@pytest.mark.parametrize(
    ("scores", "truth"),
    [
        ([0.1] * 50 + [0.9] * 50, [0] * 50 + [1] * 5 + [np.nan] * 45),
        ([0.9] * 50 + [0.1] * 50, [0] * 50 + [1] * 50),
    ],
    ids=["few labelled rows", "worse than chance"],
)
def test_nothing_is_fitted_on_poor_evidence(scores, truth):
    assert fit(scores, truth) == {}


def test_without_a_fit_the_threshold_lies_where_callers_act():
    assert balanced_score(0.3, 0.3, UNFITTED) == pytest.approx(0.8)
