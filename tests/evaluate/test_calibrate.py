import json
import os

import numpy as np
import pytest
from tiny import toy_rows

import umbrage
from umbrage import UmbrageError
from umbrage.evaluate import evaluate_file
from umbrage.evaluate.audit.sentences import abuse, lines
from umbrage.evaluate.goals import Goal, Unsupported
from umbrage.runtime import load_scorer
from umbrage.workflow.calibrate import calibrate


@pytest.fixture(scope="module")
def strict_rows(toy):
    """A community that minds only the rudest half of what the model flags."""
    texts = [text for text, _ in toy_rows(300, seed=3)]
    # At full depth: early exits rank the surest texts in another order.
    scores = np.stack(load_scorer(toy.model, ()).score_many(texts))[:, toy.tree.names.index("rude")]
    line = np.median(scores[scores > 0.5])
    return [
        (text, "rude" if high else "ok") for text, high in zip(texts, scores > line, strict=True)
    ]


@pytest.fixture
def sample():
    random = np.random.default_rng(0)
    scores = random.random(600)
    return scores, random.random(600) < 0.9 * scores


def test_a_precision_is_met_with_the_most_recall(sample):
    scores, truth = sample
    threshold = Goal(precision=0.7).threshold(scores, truth)
    assert truth[scores >= threshold].mean() >= 0.7
    more = [t for t in scores if (truth & (scores >= t)).sum() > truth[scores >= threshold].sum()]
    assert all(truth[scores >= lower].mean() < 0.7 for lower in more)


def test_a_recall_is_met_and_not_overshot(sample):
    scores, truth = sample
    assert 0.8 <= (scores[truth] >= Goal(recall=0.8).threshold(scores, truth)).mean() < 0.83


def test_what_the_rows_cannot_support_is_refused(sample):
    scores, truth = sample
    for goal, rows, message in [
        (Goal(precision=0.98), (scores, truth), "the best is 0.[89]"),
        (Goal(recall=0.999), (scores, truth), "it takes 1,000 rows"),
        (Goal(), (scores[:12], truth[:12]), "too few rows"),
        (Goal(), (scores, ~truth), "no better than chance"),
        (Goal(recall=0.9), (scores * (scores > 0.6), truth), "nearly every comment"),
    ]:
        with pytest.raises(Unsupported, match=message):
            goal.threshold(*rows)


@pytest.mark.parametrize(
    "asked", [{"precision": 90}, {"recall": 0}, {"precision": 0.9, "recall": 0.9}]
)
def test_a_senseless_goal_is_refused(asked):
    with pytest.raises(UmbrageError, match=r"--precision|--recall"):
        Goal(**asked)


def test_the_new_folder_is_a_whole_model_that_meets_the_goal(toy, save, strict_rows, tmp_path):
    path = save(strict_rows)
    result = calibrate(path, tmp_path / "new" / "model", detector=toy, precision=0.9)
    calibrated = umbrage.load(result.model)
    (change,) = result.classes
    measured = evaluate_file(path, detector=calibrated).result.classes[1]
    assert change.before.precision.value < 0.6
    assert measured.precision.value == change.after.precision.value >= 0.9
    assert calibrated.thresholds["rude"] > toy.thresholds["rude"]
    assert calibrated.thresholds["spam"] == toy.thresholds["spam"]
    assert umbrage.load(toy.model.path).thresholds == toy.thresholds
    assert "a precision of 0.9" in (result.model / "README.md").read_text("utf-8")


def test_test_rows_play_no_part(toy, save, strict_rows, tmp_path):
    alone = calibrate(save(strict_rows), tmp_path / "a", detector=toy)
    rows = [(*row, "dev") for row in strict_rows] + [(t, "rude", "test") for t, _ in strict_rows]
    split = calibrate(save(rows, ("text", "label", "split")), tmp_path / "b", detector=toy)
    assert split.thresholds == alone.thresholds


def test_a_rare_label_keeps_its_threshold_and_is_named(toy, save, strict_rows, tmp_path):
    result = calibrate(save([*strict_rows, ("click here", "spam")]), tmp_path / "m", detector=toy)
    assert result.thresholds["spam"] == toy.thresholds["spam"]
    assert any("'spam': too few rows" in note for note in result.notes)


def test_nothing_is_written_or_overwritten_in_vain(toy, save, tmp_path):
    path = save([("you idiot", "rude"), ("good post", "ok")] * 4)
    with pytest.raises(UmbrageError, match="cannot support"):
        calibrate(path, tmp_path / "model", detector=toy)
    with pytest.raises(UmbrageError, match="already exists"):
        calibrate(path, tmp_path, detector=toy)
    assert list(tmp_path.iterdir()) == [path]


def test_the_command_moves_every_flagging_label_without_torch(run, detector, save, tmp_path):
    rows = [(each.text, "yes") for each in abuse()] + [
        (t, "no") for t in lines("ordinary_comments")[:30]
    ]
    rows.append(("Nous avons passé toute la journée au bord de la rivière.", "no"))
    options = ["-o", tmp_path / "model", "--recall", "0.6", "--json"]
    environment = os.environ | {"PYTHONPROFILEIMPORTTIME": "1"}
    done = run("calibrate", save(rows, ("text", "removed")), *options, env=environment)
    assert " torch" not in done.stderr
    assert "1 row that the model marks as unsupported_language" in done.stdout
    thresholds = json.loads(done.stdout)["thresholds"]
    kept = [label for label, old in detector.thresholds.items() if thresholds[label] == old]
    assert kept == ["profanity"]
    verdicts = umbrage.load(tmp_path / "model").check_many(each.text for each in abuse())
    assert np.mean([bool(verdict.flagged) for verdict in verdicts]) >= 0.6
