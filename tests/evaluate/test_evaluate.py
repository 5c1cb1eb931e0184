import json
import os

import pytest
from sklearn.metrics import f1_score, roc_auc_score
from tiny import toy_rows

from umbrage import UmbrageError
from umbrage.evaluate import evaluate_file

RUDE, SPAM, KIND = "you idiot today", "click here today", "thanks good post"


def figures(evaluation):
    return {each.name: each for each in (*evaluation.result.classes, *evaluation.result.kinds)}


def test_figures_are_those_of_the_detectors_own_verdicts(toy, save):
    # Every seventh label is wrong, so that no figure is trivial.
    rows = [(t, (label == "rude") != (n % 7 == 0)) for n, (t, label) in enumerate(toy_rows(150, 1))]
    texts, truth = zip(*rows, strict=True)
    verdicts = list(toy.check_many(texts))
    result = evaluate_file(save(rows, ("text", "is_rude")), detector=toy).result
    predicted = ["rude" in verdict.labels for verdict in verdicts]
    assert result.macro_f1.value == pytest.approx(f1_score(truth, predicted, average="macro"))
    assert result.auc == pytest.approx(roc_auc_score(truth, [v.scores["rude"] for v in verdicts]))
    majority = f1_score(truth, [False] * 150, average="macro")
    assert result.baseline_macro_f1 == pytest.approx(majority)
    assert majority < result.macro_f1.low < result.macro_f1.high < 1


def test_classes_and_their_kinds(toy, save):
    rows = [
        (RUDE, "Rude"),
        (SPAM, "spam/links"),
        (SPAM, "spam/money"),
        (KIND, "ok"),
        (KIND, "rude"),
    ]
    evaluation = evaluate_file(save(rows), detector=toy)
    assert evaluation.result.confusion.classes == ["ok", "rude", "spam"]
    assert evaluation.result.confusion.counts == [[1, 0, 0], [1, 1, 0], [0, 0, 2]]
    assert figures(evaluation)["spam/links"].precision.value == 0.5
    assert evaluation.result.macro_f1.value == pytest.approx((2 / 3 + 2 / 3 + 1) / 3)


def test_columns_named_like_the_models_labels_are_found(toy, save):
    rows = [(RUDE, 1, 1, ""), (SPAM, 0, "", 1), (KIND, 1, 0, 1)]
    evaluation = evaluate_file(save(rows, ("text", "pinned", "Rude", "spam")), detector=toy)
    assert {name: each.recall.value for name, each in figures(evaluation).items()} == {
        "rude": 1,
        "spam": 0.5,
    }


def test_a_label_that_the_model_lacks_means_any_flag(toy, save):
    path = save([(RUDE, "yes"), (SPAM, "yes"), (KIND, "no")], ("text", "removed"))
    assert evaluate_file(path, detector=toy).result.macro_f1.value == 1
    mapped = evaluate_file(path, detector=toy, mapping={"removed": "rude"})
    assert figures(mapped)["removed"].missed == 1


def test_one_unmatched_class_is_missed_openly_until_it_is_mapped(toy, save):
    path = save([(RUDE, "rude"), (SPAM, "advert"), (SPAM, "scam"), (KIND, "ok")])
    plain = evaluate_file(path, detector=toy)
    assert figures(plain)["advert"].recall.value == 0
    assert any("no label for 'advert', 'scam'" in note for note in plain.notes)
    mapped = evaluate_file(path, detector=toy, mapping={"Advert": "spam", "scam": "spam"})
    assert figures(mapped)["advert or scam"].support == 2
    assert mapped.result.macro_f1.value == 1


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"mapping": {"nasty": "rude"}}, "the file's labels are 'rude'"),
        ({"mapping": {"rude": "nasty"}}, "not a label of the model"),
        ({"split": "test"}, "no labelled rows in a split named 'test'"),
    ],
)
def test_faults_are_named(toy, save, options, message):
    with pytest.raises(UmbrageError, match=message):
        evaluate_file(save([(RUDE, "rude"), (KIND, "ok")]), detector=toy, **options)


def test_the_test_split_is_used_and_the_rest_is_accounted_for(toy, save):
    rows = [(RUDE, 0, "train"), (RUDE, 1, "test"), (KIND, 0, "test"), ("", 1, "test")]
    path = save([*rows, (KIND, "", "test")], ("text", "rude", "split"))
    fields = evaluate_file(path, detector=toy).as_dict()
    assert (fields["split"], fields["rows"], fields["macro_f1"]) == ("test", 2, 1)
    assert fields["left_out"] == {"unlabelled": 1, "empty": 1}
    assert evaluate_file(path, detector=toy, split="all").as_dict()["rows"] == 3


def test_one_class_gives_what_is_defined_and_valid_json(toy, save):
    fields = evaluate_file(save([(KIND, "no"), (RUDE, "no")]), detector=toy).as_dict()
    assert (fields["accuracy"], fields["auc"]) == (0.5, None)
    json.dumps(fields, allow_nan=False)


def test_rows_in_another_language_are_counted(detector, save):
    french = "Nous avons passé toute la journée au bord de la rivière avec les enfants."
    path = save([("You stupid idiot", "toxic"), ("Thanks a lot", "ok"), (french, "ok")])
    evaluation = evaluate_file(path, detector=detector)
    assert figures(evaluation)["toxic"].model_labels == ("toxicity",)
    assert evaluation.result.unsupported_language == 1
    assert any("1 row as unsupported_language" in note for note in evaluation.notes)


def test_the_command_compares_two_models_without_torch(run, tiny_model, save, tmp_path):
    path = save([(text, int(label is not None)) for text, label in toy_rows(80, 2)])
    report = tmp_path / "report.html"
    options = ["--model", tiny_model, "--compare", "bundled", "--report", report, "--json"]
    done = run("evaluate", path, *options, env=os.environ | {"PYTHONPROFILEIMPORTTIME": "1"})
    assert "sklearn" in done.stderr
    assert " torch" not in done.stderr
    fields = json.loads(done.stdout)
    gain = fields["macro_f1"] - fields["compared"]["macro_f1"]
    assert fields["macro_f1_gain"] == pytest.approx(gain, abs=1e-5)
    assert fields["macro_f1_gain_interval"][0] > 0
    assert "toy is better on these rows" in report.read_text("utf-8")


def test_the_table_shows_labels_as_text(run, tiny_model, save):
    done = run("evaluate", save([(RUDE, "[b]\x1b[2J"), (KIND, "ok")]), "--model", tiny_model)
    assert "[b]\\x1b[2j" in done.stdout
    assert "majority baseline" in done.stdout
