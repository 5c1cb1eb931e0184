"""Each ensemble rule against an example worked by hand, and selection on dev."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from umbrage.bundle.ensemble import Ensemble
from umbrage.labels import LabelTree
from umbrage.recipe.schema import Recipe
from umbrage.runtime.ensemble import combine
from umbrage.workflow.recipes.selection import select

BINARY = LabelTree(names=("rude",))
TWO = LabelTree(names=("rude", "spam"))
CLASSES = LabelTree(names=("a", "b", "c"), exclusive=("",))
TWO_LEVELS = LabelTree(names=("a", "b", "a/1", "a/2", "b/1", "b/2"), exclusive=("", "a", "b"))
KINDS = LabelTree(names=("spam", "spam/links", "spam/money"), exclusive=("spam",))


def combined(tree, rows, **ensemble):
    """One text's scores, from one row for each of the members m0, m1..."""
    scores = {f"m{number}": np.array([row], np.float32) for number, row in enumerate(rows)}
    return combine(Ensemble.model_validate({"members": [*scores], **ensemble}), scores, tree)[0]


def test_nested_weighted_average():
    members = [{"members": ["m0", "m1"], "weights": [0.6, 0.4]}, "m2"]
    scores = combined(BINARY, [[0.9], [0.4], [0.2]], members=members, weights=[0.7, 0.3])
    assert scores == pytest.approx([0.7 * (0.54 + 0.16) + 0.3 * 0.2])


def test_a_vote_scores_its_share_however_sure_the_losers_are():
    assert combined(BINARY, [[0.51], [0.55], [0.0]], rule="vote") == pytest.approx(
        [2 / 3], abs=1e-3
    )


def test_a_tied_vote_goes_to_the_mean_probability():
    assert combined(BINARY, [[0.9], [0.4]], rule="vote")[0] > 0.5
    assert combined(BINARY, [[0.6], [0.1]], rule="vote")[0] < 0.5
    scores = combined(CLASSES, [[0.4, 0.25, 0.35], [0.1, 0.55, 0.35]], rule="vote")
    assert scores == pytest.approx([0.5, 0.5, 0], abs=1e-3)
    assert scores.argmax() == 1


def test_a_vote_for_a_category_is_mapped_from_the_likeliest_fine_class():
    scores = combined(TWO_LEVELS, [[0.6, 0.4, 0.3, 0.3, 0.35, 0.05]], rule="vote")
    assert scores == pytest.approx([0, 1, 0, 0, 1, 0], abs=1e-3)


def test_the_most_confident_member_speaks():
    rows = [[0.56, 0.4, 0.04], [0.03, 0.95, 0.02]]
    assert combined(CLASSES, rows, rule="most_confident") == pytest.approx(rows[1])


def test_a_sure_no_is_confident_too():
    scores = combined(TWO, [[0.8, 0.9], [0.05, 0.3]], rule="most_confident")
    assert scores == pytest.approx([0.05, 0.9])


def test_each_label_has_its_own_member():
    scores = combined(TWO, [[0.1, 0.2], [0.3, 0.4]], rule="by_label", labels=["spam", "rude"])
    assert scores == pytest.approx([0.3, 0.2])


@given(
    st.sampled_from(["average", "vote", "most_confident"]),
    st.lists(st.tuples(st.floats(0, 1), st.floats(0, 1)), min_size=1, max_size=4),
)
def test_siblings_still_sum_to_their_parent(rule, members):
    rows = [[spam, spam * links, spam * (1 - links)] for spam, links in members]
    spam, links, money = combined(KINDS, rows, rule=rule)
    assert links + money == pytest.approx(spam, abs=1e-5)


def selected(selection, error_rates, seed, rows=200):
    """The choice among members that err independently, and its accuracy on dev and on new rows."""
    random = np.random.default_rng(seed)
    truth = (random.random((5000, 1)) < 0.5).astype(np.float32)
    scores = {
        f"m{number}": abs(0.1 + 0.8 * truth - (random.random(truth.shape) < rate)).astype(
            np.float32
        )
        for number, rate in enumerate(error_rates)
    }
    members = [{"name": name, "network": {"encoder": ""}, "stages": [{}]} for name in scores]
    ensemble = Ensemble(rule="vote", members=[*scores])
    recipe = Recipe(name="", task=BINARY, members=members, ensemble=ensemble, selection=selection)
    choice = select(recipe, {name: each[:rows] for name, each in scores.items()}, truth[:rows])
    right = (combine(choice.ensemble, scores, BINARY) >= 0.5) == truth
    return choice, right[:rows].mean(), right[rows:].mean()


@pytest.mark.parametrize("selection", ["power_set", "cautious"])
def test_selection_finds_a_member_that_is_clearly_best(selection):
    assert selected(selection, [0.45, 0.02, 0.45, 0.45, 0.45], 0)[0].ensemble.members == ("m1",)


def test_cross_validation_sees_through_a_search_among_equals_and_caution_resists_it():
    searched, cautious = (
        [selected(selection, [0.35] * 7, seed) for seed in range(16)]
        for selection in ("power_set", "cautious")
    )
    estimate, on_dev, on_new = np.mean(
        [(c.cross_validated, *rest) for c, *rest in searched], axis=0
    )
    assert on_dev > on_new + 0.01
    assert on_dev > estimate + 0.01
    assert np.mean([new for *_, new in cautious]) > on_new + 0.01
