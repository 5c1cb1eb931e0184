import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import f1_score, precision_recall_fscore_support

from umbrage.evaluate import metrics
from umbrage.evaluate.predictions import predicted_labels
from umbrage.evaluate.thresholds import best_f1_threshold
from umbrage.labels import LabelTree


def noisy_classes(rows, seed=0, right=0.7):
    random = np.random.default_rng(seed)
    truth = random.choice(["a", "b", "c"], rows, p=[0.6, 0.3, 0.1])
    return truth, np.where(random.random(rows) < right, truth, random.choice(["a", "b", "c"], rows))


def test_figures_agree_with_scikit_learn():
    truth, predicted = noisy_classes(300)
    assert metrics.macro_f1(truth, predicted).value == pytest.approx(
        f1_score(truth, predicted, average="macro")
    )
    ours = [[each.value for each in row] for row in metrics.precision_recall_f1(truth, predicted)]
    assert np.allclose(ours, np.transpose(precision_recall_fscore_support(truth, predicted)[:3]))


def test_intervals_are_as_wide_as_the_spread_between_samples():
    samples = [f1_score(*noisy_classes(400, seed), average="macro") for seed in range(150)]
    estimate = metrics.macro_f1(*noisy_classes(400))
    assert estimate.low < estimate.value < estimate.high
    assert estimate.high - estimate.low == pytest.approx(3.92 * np.std(samples), rel=0.25)
    assert estimate == metrics.macro_f1(*noisy_classes(400))


def test_unlabelled_cells_count_for_nothing():
    truth = [[1, np.nan], [0, 1], [np.nan, 0]]
    assert metrics.macro_f1(truth, [[1, 1], [0, 1], [1, 0]]).value == 1


def test_a_comparison_is_paired():
    truth, better = noisy_classes(400)
    worse = better.copy()
    worse[np.flatnonzero(truth == "b")[:12]] = "a"
    assert metrics.macro_f1(truth, worse).high > metrics.macro_f1(truth, better).value
    assert metrics.macro_f1_gain(truth, better, worse).low > 0


def test_auc_and_calibration_error():
    random = np.random.default_rng(0)
    scores = random.random(20_000)
    truth = random.random(20_000) < scores
    area = metrics.auc(truth, scores)
    assert area.low < 5 / 6 < area.high < area.low + 0.02
    assert metrics.calibration_error(truth, scores) < 0.015
    assert metrics.calibration_error(truth, scores / 2) == pytest.approx(0.25, abs=0.01)


@given(st.lists(st.tuples(st.integers(1, 99), st.booleans()), max_size=30))
def test_the_chosen_threshold_is_near_the_best(rows):
    scores, truth = map(np.array, zip((30, True), (60, False), *rows, strict=True))
    scores = scores / 100

    def f1(threshold):
        flagged = scores >= threshold
        return 2 * (flagged & truth).sum() / (flagged.sum() + truth.sum())

    assert f1(best_f1_threshold(scores, truth)) >= 0.99 * max(map(f1, scores))


def test_predictions_follow_the_detectors_rule():
    tree = LabelTree(names=("ok", "a", "b", "b/x", "b/y"), exclusive=("", "b"), negative="ok")
    scores = np.array([[0.8, 0.1, 0.1, 0.1, 0], [0.4, 0.25, 0.35, 0.05, 0.3]])
    marked = predicted_labels(tree, {"a": 0.2, "b": 0.2}, scores)
    assert marked.tolist() == [[1, 0, 0, 0, 0], [0, 0, 1, 0, 1]]


def test_a_few_rows_without_a_mistake_are_not_certain():
    few, many = (metrics.macro_f1([0, 1] * rows, [0, 1] * rows) for rows in (4, 400))
    assert few.value == few.high == 1
    assert few.low < 0.6 < 0.98 < many.low < 1
    _, (precision, recall, _) = metrics.precision_recall_f1([0, 1, 1, 1], [0, 1, 1, 1])
    assert precision.low == recall.low == pytest.approx(metrics.proportion(3, 3).low, abs=1e-3)
