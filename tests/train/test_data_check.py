"""What `umbrage train` says of a file before it trains."""

import pytest

from umbrage import UmbrageError
from umbrage.data.labelled import read_labelled
from umbrage.workflow.planning import plan_training

ENGLISH = [
    (f"I {verb} what you wrote about the {thing} yesterday", "yes" if verb == "hate" else "no")
    for verb in ("hate", "like", "read")
    for thing in ("garden", "train", "weather", "match", "school", "film", "book", "song")
]
GERMAN = [
    f"Ich finde deinen Beitrag über {thing} wirklich nicht besonders überzeugend"
    for thing in ("Gärten", "Züge", "Wetter", "Schulen", "Filme", "Bücher")
]


@pytest.fixture
def plan(write, tiny_encoder):
    def plan(rows, header=("text", "removed"), encoder=tiny_encoder):
        labels = [name for name in header[1:] if name != "split"]
        return plan_training(read_labelled(write(rows, header), labels), str(encoder), None, 0)

    return plan


def finding(plan, start):
    (found,) = (each for each in plan.findings if each.startswith(start))
    return found


def test_sound_data_has_no_findings(plan, toy):
    more = [(f"{text} idiot", "yes") for text, _ in toy[:30]]
    assert plan(toy + more).findings == []


def test_a_rare_class_is_named(plan, toy):
    rows = [(*row, "yes" if at < 4 else "no") for at, row in enumerate(toy)]
    assert "'spam' (" in finding(plan(rows, ("text", "removed", "spam")), "Rare classes")


def test_conflicting_duplicates_are_named_by_row(plan, toy):
    rows = [("Good post!", "yes"), ("good post", "no"), *toy]
    assert "rows 2 and 3" in finding(plan(rows), "Conflicting duplicates")


def test_leaked_test_rows_are_named_and_not_scored(plan, toy):
    rows = [(*toy[0], "test"), ("a new one", "no", "test"), *((*row, "train") for row in toy)]
    planned = plan(rows, ("text", "removed", "split"))
    assert "rows 2)" in finding(planned, "Leak")
    assert [row.text for row in planned.examples if row.split == "test"] == ["a new one"]
    assert any(row.split == "dev" for row in planned.examples)


@pytest.mark.parametrize(
    ("script", "text"), [("Tamil", "இது ஒரு நல்ல கருத்து"), ("Cyrillic", "это очень хороший ответ")]
)
def test_a_script_that_the_bundled_encoder_cannot_read_is_named(plan, script, text):
    planned = plan([*ENGLISH, (text, "no")], encoder="bundled")
    assert f"{script} script: 1 text" in finding(planned, "The encoder cannot read")


def test_long_texts_are_named(plan, toy):
    assert finding(plan([(f"{text} " * 30, label) for text, label in toy]), "Long texts")


def test_a_model_accepts_the_languages_of_its_texts(plan):
    assert plan(ENGLISH).recipe.languages == ("en",)
    assert plan([*ENGLISH, *((text, "no") for text in GERMAN)]).recipe.languages == ("de", "en")


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda rows: rows[:10], "Too few rows"),
        (lambda rows: [(text, "yes") for text, _ in rows], "only one class"),
        (lambda rows: [(text, "no") for text, _ in rows], "only one class"),
        (lambda rows: [("idiot", "yes"), *((text, "no") for text, _ in rows)], "of each class"),
    ],
)
def test_data_that_cannot_teach_is_refused(plan, toy, change, message):
    with pytest.raises(UmbrageError, match=message):
        plan(change(toy))
