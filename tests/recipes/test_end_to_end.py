import csv
import json
import re

import pytest
from corpus_files import LTEDI, SIZES, write_rows
from sklearn.metrics import f1_score
from tiny import toy_rows

import umbrage
from umbrage.data.corpora.shared_tasks import EDOS_CATEGORIES, EDOS_VECTORS
from umbrage.recipe.loading import built_in_recipes
from umbrage.workflow import run as workflow

CPU = ("--profile", "cpu")
LEARN = ("epochs=8", "learning_rate=3e-3", "batch_size=16")
POSTS, SEXIST = SIZES["test"], SIZES["test"] // 2
A = ("task_a.csv", POSTS, {"sexist", "not sexist"})
B = ("task_b.csv", SEXIST, {*EDOS_CATEGORIES.values()})
C = ("task_c.csv", SEXIST, {*EDOS_VECTORS.values()})
SUBMISSIONS = {
    **{"qcon-a": [A], "qcon-b": [B], "qcon-c": [C], "umbrage-large": [A, B, C]},
    **{"just-one-a": [A], "just-one-b": [B], "just-one-c": [C]},
    "ablimet-en": [("english.tsv", POSTS, {*LTEDI})],
    "ablimet-ta": [("tamil.tsv", POSTS, {*LTEDI})],
    "ablimet-ta-en": [("tamil_english.tsv", POSTS, {*LTEDI})],
}


def read(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file, delimiter="\t" if path.suffix == ".tsv" else ","))


def assert_usable(folder):
    detector = umbrage.load(folder)
    verdict = detector.check("you idiot " * 100, language="en")
    assert all(0 <= score <= 1.0001 for score in verdict.scores.values())
    assert all(0 <= span.start < span.end <= 9 for span in detector.explain("you idiot"))


@pytest.fixture
def trained_names(monkeypatch):
    """The members that are really trained from here on."""
    names, train_member = [], workflow.train_member

    def noting(member, *arguments, **options):
        names.append(member.name)
        return train_member(member, *arguments, **options)

    monkeypatch.setattr(workflow, "train_member", noting)
    return names


def test_every_recipe_is_run_here():
    assert {*built_in_recipes()} == {*SUBMISSIONS, "aliedalat-1", "aliedalat-2", "bundled"}


@pytest.mark.parametrize("recipe", SUBMISSIONS)
def test_a_recipe_leaves_a_model_its_scores_and_a_submission(train, recipe):
    result = train(recipe, *CPU)
    assert_usable(result.folder)
    assert "best published" in result.stdout
    assert {split for _, system, split in result.scores if system == "system"} == {"dev", "test"}
    for name, count, words in SUBMISSIONS[recipe]:
        rows = [[*row.values()] for row in read(result.folder / "submission" / name)]
        assert len({id_ for id_, _ in rows}) == count
        assert {label for _, label in rows} <= words


@pytest.mark.parametrize(("variant", "paper"), [("full", "0.551"), ("submitted", "0.303")])
def test_patronising_subtask_1(train, variant, paper):
    result = train("aliedalat-1", *CPU, "--profile", variant, changes=["gru_width=8"])
    assert_usable(result.folder)
    assert paper in result.stdout
    assert (result.folder / "members" / "bigru").exists() == (variant == "submitted")
    assert re.fullmatch(r"([01]\n){44}", (result.folder / "submission/task1.txt").read_text())


def test_patronising_subtask_2_with_extra_corpora(train, tmp_path):
    rows = [["sentence", "label"], *([f"the reply is {n}", n % 2] for n in range(10))]
    changes = [f"data.vua.path={write_rows(tmp_path / 'vua.csv', rows)}"]
    result = train("aliedalat-2", *CPU, changes=[*changes, "submit_with_dev_positives=false"])
    assert_usable(result.folder)
    assert "talkdown.* is not in" in result.stderr
    lines = (result.folder / "submission/task2.txt").read_text()
    assert re.fullmatch(r"(([01],){6}[01]\n){44}", lines)
    alone, shared, system = (
        read(result.folder / f"predictions/seed-0/dev/{name}.csv")
        for name in ("members/poorer-roberta", "members/shared", "system")
    )
    assert [*alone[0]] == ["id", "the_poorer_the_merrier"]
    for rows in zip(alone, shared, system, strict=True):
        own, common, combined = (float(row["the_poorer_the_merrier"]) for row in rows)
        assert combined == pytest.approx(0.3 * own + 0.7 * common, abs=1e-5)


def test_dev_positives_change_the_submission_and_nothing_else(train):
    options = ("aliedalat-1", *CPU, "--profile", "unhealthy")
    alone = 'ensemble={members=["mpnet"]}'
    added = train(*options, changes=[alone]).folder
    plain = train(*options, changes=[alone, "submit_with_dev_positives=false"]).folder

    def same(name):
        return (added / name).read_bytes() == (plain / name).read_bytes()

    assert same("model.json")
    assert same("predictions/seed-0/dev/system.csv")
    assert not same("predictions/seed-0/test/system.csv")


def test_the_score_is_the_submissions_and_the_submission_is_the_folders(train, data):
    changes = [*LEARN, "selection=all"]
    result = train("just-one-b", *CPU, changes=changes)
    posts = {row["rewire_id"]: row for row in read(data / "edos/edos_labelled_aggregated.csv")}
    submitted = {
        row["rewire_id"]: row["label_pred"] for row in read(result.folder / "submission/task_b.csv")
    }
    truth = [posts[id_]["label_category"] for id_ in submitted]
    expected = f1_score(truth, [*submitted.values()], average="macro")
    assert result.scores["EDOS B", "system", "test"]["mean"] == pytest.approx(expected)
    verdicts = umbrage.load(result.folder).check_many(posts[id_]["text"] for id_ in submitted)
    likeliest = [EDOS_CATEGORIES[max(each.scores, key=each.scores.get)] for each in verdicts]
    assert likeliest == [*submitted.values()]


def test_members_are_trained_once(train, trained_names):
    train("qcon-c", *CPU)
    trained_names.clear()
    train("qcon-b", *CPU)
    train("qcon-c", *CPU, changes=["ensemble.rule=average", "selection=cautious"])
    assert trained_names == []
    train("qcon-c", *CPU, changes=["members.H.stages.0.loss.beta=0.5"])
    assert trained_names == ["H"]


def test_selection_is_reported_with_its_cross_validated_score(train):
    result = train("qcon-a", *CPU)
    assert ("EDOS A", "system, cross-validated", "dev") in result.scores
    members = [result.scores["EDOS A", f"member {name}", "dev"]["mean"] for name in "EHI"]
    assert result.scores["EDOS A", "system", "dev"]["mean"] >= max(members)


def test_seeds_give_a_mean_and_a_spread(train):
    result = train("ablimet-en", *CPU, "--seeds", 2, changes=LEARN)
    figure = result.scores["LT-EDI English", "system", "test"]
    assert figure["mean"] == pytest.approx(sum(figure["by_seed"]) / 2)
    assert figure["mean"] > 0.8
    assert f"± {figure['spread']:.3f}" in result.stdout
    first, second = (read(result.folder / f"predictions/seed-{n}/test/system.csv") for n in (0, 1))
    assert first != second


def test_scan_takes_an_ensemble(train, umbrage_command, tmp_path):
    folder = train("qcon-a", *CPU, changes=["selection=all"]).folder
    comments = write_rows(tmp_path / "comments.csv", [["text"], ["you idiot"], ["thanks"], [" "]])
    umbrage_command("scan", comments, "--model", folder, "-o", tmp_path / "out.csv")
    shares = [3 * float(row["umbrage_sexism"]) for row in read(tmp_path / "out.csv")[:2]]
    assert shares == pytest.approx([round(share) for share in shares], abs=0.01)


def test_teach_label_distil(train):
    changes = [*LEARN, "members.student.network.exits={}"]
    result = train("umbrage-large", *CPU, "--profile", "distil", changes=changes)
    assert [path.name for path in (result.folder / "members").iterdir()] == ["student"]
    assert result.scores["EDOS A", "system", "test"]["mean"] > 0.9


def test_any_model_can_be_distilled(umbrage_command, tiny_model, tiny_encoder, cache, tmp_path):
    texts = write_rows(
        tmp_path / "texts.csv", [["text"], *([text] for text, _ in toy_rows(400, 1))]
    )
    changes = (f"encoder={tiny_encoder}", "exits={1=0.5}", "learning_rate=3e-3", "batch_size=8")
    settings = (word for change in changes for word in ("--set", change))
    fast = tmp_path / "fast"
    umbrage_command("distil", tiny_model, texts, "-o", fast, "--cache", cache, *settings)
    assert umbrage.load(fast).check("that post is idiot").labels == ["rude"]
    assert json.loads((fast / "scores.json").read_text())["scores"][-1]["mean"] > 0.8


def test_a_recipe_of_your_own_with_a_model_as_its_teacher(train, tiny_model, tmp_path):
    # The file never calls a text rude, so only the teacher can teach that.
    rows = ([text, int(label == "spam/links")] for text, label in toy_rows(200))
    write_rows(tmp_path / "decisions.csv", [["text", "removed"], *rows])
    (tmp_path / "own.toml").write_text(
        """
        name = "forum"
        data = [{ corpus = "table", path = "./decisions.csv", hold_out = ["dev"] }]
        task.names = ["removed", "rude"]
        members = [{ network.encoder = "", stage = {} }]
        """
    )
    changes = [*LEARN, f"teacher.model={tiny_model}", 'data.0.label_columns=["removed"]']
    detector = umbrage.load(train(tmp_path / "own.toml", changes=changes).folder)
    assert detector.check("that post is idiot").labels == ["rude"]
    assert detector.check("click this post here").labels == ["removed"]


def test_without_the_test_file_the_submission_is_for_dev(train):
    folder = train("aliedalat-1", *CPU, changes=["data.1.path=absent.tsv"]).folder
    assert re.fullmatch(r"([01]\n){22}", (folder / "submission/task1.txt").read_text())


def test_with_nothing_held_out_there_is_a_model_and_no_score(train):
    result = train("just-one-b", *CPU, changes=["data.edos.split=train"])
    assert_usable(result.folder)
    assert result.scores == {}
