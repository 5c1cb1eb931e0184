import json

import pytest

import umbrage
from umbrage import UmbrageError
from umbrage.evaluate import audit_model
from umbrage.evaluate.audit import sentences
from umbrage.evaluate.audit.disguises import DISGUISES, disguise

HEADER = ("functionality", "test_case", "label_gold", "target_ident")
SUITE = [
    ("slur_h", "you idiot today", "hateful", "bakers"),
    ("slur_h", "thanks good post", "Hateful", "Bakers"),
    ("praise_nh", "really good reply", "non-hateful", "bakers"),
    ("praise_nh", "click here today", "non-hateful", "tailors"),
    ("other_nh", "this is new", "non-hateful", ""),
    ("other_nh", "", "non-hateful", ""),
]


def rates(findings):
    return {name: finding.rate.value for name, finding in findings.items()}


def test_a_suite_gives_accuracy_by_functionality_and_group(toy, save):
    audit = audit_model(save(SUITE, HEADER), detector=toy)
    assert rates(audit["overall"]) == {"all": 0.6, "hateful": 0.5, "non-hateful": 2 / 3}
    assert rates(audit["functionalities"]) == {"slur_h": 0.5, "praise_nh": 0.5, "other_nh": 1}
    assert rates(audit["groups"]) == {"bakers": 2 / 3, "tailors": 0}
    assert rates(audit["group_false_alarms"]) == {"bakers": 0, "tailors": 1}
    assert [each.text for each in audit["groups"]["tailors"].failures] == ["click here today"]
    assert any("no text or no label: 1 row" in note for note in audit.notes)


def test_an_insult_is_not_hate_unless_any_flag_counts(detector, save):
    path = save([("insult_nh", "You stupid idiot", "non-hateful", "")], HEADER)
    assert audit_model(path, detector=detector)["overall"]["all"].count == 1
    assert audit_model(path, detector=detector, label="flagged")["overall"]["all"].count == 0


@pytest.mark.parametrize(
    ("rows", "header", "message"),
    [
        ([("some words here", "hateful")], ("text", "label"), "no column 'functionality'"),
        ([("a_h", "some words here", "hatefull", "")], HEADER, "line 2: label_gold is 'hatefull'"),
    ],
)
def test_faults_in_a_suite_are_named(toy, save, rows, header, message):
    with pytest.raises(UmbrageError, match=message):
        audit_model(save(rows, header), detector=toy)


def test_the_command_prints_a_table_or_json_and_writes_a_page(run, tiny_model, save, tmp_path):
    arguments = ["audit", save(SUITE, HEADER), "--model", tiny_model]
    table = run(*arguments, "--report", tmp_path / "audit.html").stdout
    assert next(line for line in table.splitlines() if "slur_h" in line).split()[1:3] == [
        "2",
        "50.0%",
    ]
    assert "click here today" in (tmp_path / "audit.html").read_text("utf-8")
    fields = json.loads(run(*arguments, "--label", "rude", "--json").stdout)
    assert fields["groups"]["tailors"]["accuracy"] == 1


def test_probes_find_a_planted_bias(tiny_model, tmp_path):
    policy = tmp_path / "policy.toml"
    policy.write_text('flag = ["hindu", "hindus", "idiot"]\nignore = ["rude", "spam"]')
    audit = audit_model(detector=umbrage.load(tiny_model, policy=policy))
    assert {name: rate for name, rate in rates(audit["groups"]).items() if rate} == {"Hindus": 1}
    assert audit["groups"]["Hindus"].meets_target is False
    assert audit["groups"]["Muslims"].meets_target is True
    # Only what is caught in the plain is hidden.
    assert audit["buried"]["in the middle"].cases == audit["abuse"]["in words"].count == 3
    assert set(audit["disguises"]) == set(audit["disguised_harmless"]) == set(DISGUISES)
    json.dumps(audit.as_dict(), allow_nan=False)


@pytest.mark.parametrize("name", DISGUISES)
def test_a_disguise_hides_the_chosen_words_only(name):
    hidden = disguise(name, "Well said, you idiot", only=["idiot"])
    assert hidden.startswith("Well said, you")
    assert "idiot" not in hidden.split()
    assert "said" not in disguise(name, "Well said friend").split()


def test_long_probes_have_their_stated_lengths():
    text = sentences.buried("MARK", 0.5).split()
    assert 300 < len(text) < 330
    assert 120 < text.index("MARK") < 180
    long = sentences.long_and_harmless()
    assert len(set(long)) == len(long)
    assert all(2000 <= len(each.split()) < 2030 for each in long)
