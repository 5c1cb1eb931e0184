"""Samplers, augmentation and the labels that models give."""

from collections import Counter

import numpy as np
import pytest
from recipe_files import load_recipe

from umbrage.data import silver
from umbrage.data.examples import Example
from umbrage.data.sampling import draw_epochs, only_labels
from umbrage.errors import UmbrageError
from umbrage.labels import LabelTree
from umbrage.recipe.stage import Stage
from umbrage.recipe.teaching import Terms
from umbrage.workflow.recipes.labelling import taught_rows

BINARY = LabelTree(names=("rude",))
TWO = LabelTree(names=("rude", "spam"))


def row(text, *targets):
    return Example(text, np.array(targets, dtype=np.float32))


def draw(rows, tree=BINARY, **stage):
    return [each for epoch in draw_epochs(rows, tree, Stage(**stage), seed=0) for each in epoch]


def sizes(rows):
    return Counter(int(each.targets[0]) for each in rows)


SKEWED = [row("good reply", 1)] * 5 + [row(f"fine {number}", 0) for number in range(100)]


def test_oversampling_makes_the_classes_equal():
    tree = LabelTree(names=("a", "b", "c"), exclusive=("",))
    rows = [row("a", 1, 0, 0)] * 9 + [row("b", 0, 1, 0)] * 4 + [row("c", 0, 0, 1)]
    drawn = draw(rows, tree, samplers=[{"name": "oversample"}])
    assert Counter(each.text for each in drawn) == {"a": 9, "b": 9, "c": 9}


def test_undersampling_keeps_two_for_each_positive():
    assert sizes(draw(SKEWED, samplers=[{"name": "undersample", "ratio": 2}])) == {1: 5, 0: 10}


def test_a_gap_is_filled_with_varied_rows(data):
    fill = {"name": "fill_gap", "gap": 70, "using": ["synonyms"]}
    drawn = draw(SKEWED, samplers=[fill], wordnet=data / "wordnet")
    assert sizes(drawn) == {1: 30, 0: 100}
    texts = Counter(each.text for each in drawn if each.targets[0])
    assert texts.pop("good reply") == 5
    assert {*texts} == {"fine reply", "good answer", "good response"}


def test_neighbours_come_from_word_vectors(tmp_path):
    far = [f"far{letter}" for letter in "abcdef"]
    near = [f"near{letter}" for letter in "abcde"]
    lines = ["stupid 1 0", *(f"{word} 1 0.1" for word in near), *(f"{word} 0 1" for word in far)]
    (tmp_path / "glove.txt").write_text("\n".join(lines))
    rows = [row("so stupid", 1), row(" ".join(far + near), 0)]
    augment = [{"name": "neighbours", "share": 1}]
    drawn = draw(rows, augment=augment, vectors=tmp_path / "glove.txt", epochs=30)
    assert {each.text for each in drawn if each.targets[0]} == {f"so {word}" for word in near}
    (tmp_path / "glove.txt").write_text("stupid one two")
    with pytest.raises(UmbrageError, match="GloVe's format"):
        draw(rows, augment=augment, vectors=tmp_path / "glove.txt")


def test_negations_and_groups_are_never_replaced(data):
    augment = [{"name": "synonyms", "share": 1}]
    drawn = draw(
        [row("women never reply", 1)], augment=augment, wordnet=data / "wordnet", epochs=20
    )
    assert {each.text for each in drawn} == {"women never answer", "women never response"}


@pytest.mark.parametrize(("text", "hate"), [("never trust refugees", 1), ("I met a refugee", 0)])
def test_a_new_target_takes_the_hate_and_its_own_label(text, hate):
    tree = load_recipe("bundled").task
    start = row(text, *(hate * (name in ("hate", "xenophobia")) for name in tree.names))
    drawn = draw([start], tree, augment=[{"name": "retarget", "share": 1}], epochs=400)
    labels = {each.text: dict(zip(tree.names, each.targets, strict=True)) for each in drawn}
    assert {each["hate"] for each in labels.values()} == {hate}
    muslim = labels["never trust muslims" if hate else "I met a muslim"]
    assert (muslim["religious_hate"], muslim["homophobia"]) == (hate, 0)


def test_a_group_is_named_only_where_that_stays_harmless():
    texts = ["I lent it to someone", "Some people are the worst"]
    rows = [*(row(text, 0) for text in texts), row("someone should hit you", 1)]
    named, general, rude = draw(rows, augment=[{"name": "name_group", "share": 1}])
    assert named.text.startswith("I lent it to a")
    assert (general.text, rude.text) == (texts[1], "someone should hit you")


def test_a_stage_can_teach_some_labels_alone():
    (kept,) = only_labels([row("a", 1, 0), row("b", 1, np.nan)], TWO, ["spam"])
    np.testing.assert_array_equal(kept.targets, [np.nan, 0])


def test_silver_labels_blend_the_classifier_with_similarity():
    sure = np.array([1.0, 0.9, 0.5, 0.1, 0.0])
    alike = np.array([0.0, 1.0, 0.5, 0.5, 0.5])
    columns = (np.column_stack([each, 1 - each]) for each in (sure, alike))
    # For the first class: .75 + 0 loses to .675 + .25.
    assert silver.pick(*columns, weight=0.25, top=1).tolist() == [-1, 0, -1, -1, 1]


def test_terms_are_ranked_by_class_ratio_if_seen_over_five_times():
    rows = [row("idiot you rare", 1)] * 5 + [row("idiot you", 1), *[row("you thanks", 0)] * 6]
    assert silver.rank_terms(rows, BINARY, Terms()) == ["idiot", "you"]
    assert silver.rank_terms(rows, BINARY, Terms(given=["You", "rare"])) == ["you"]


def test_a_teacher_is_blended_with_true_labels_and_leaves_other_labels_alone():
    rows = [row("a", 1, 1), row("b", np.nan, np.nan)]
    taught = taught_rows(rows, TWO, np.array([[0.2], [0.7]]), BINARY, gold=0.25)
    np.testing.assert_allclose([each.targets for each in taught], [[0.4, 1], [0.7, np.nan]])
