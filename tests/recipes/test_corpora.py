import shutil

import numpy as np
import pytest
from corpus_files import DISCLAIMER, write_rows
from recipe_files import load_recipe

from umbrage.data.corpora import locate, read_corpus
from umbrage.errors import UmbrageError
from umbrage.labels import LabelTree
from umbrage.recipe.corpus import Corpus

SEXISM = LabelTree(names=("sexism",))


def read(folder, tree, corpus, path, **settings):
    return read_corpus(locate(Corpus(corpus=corpus, path=path, **settings), folder), tree)


def labels(rows, tree):
    return [
        [name for name, on in zip(tree.names, row.targets, strict=True) if on == 1] for row in rows
    ]


@pytest.mark.parametrize(
    ("recipe", "count", "first_sexist"),
    [
        ("qcon-a", 154, ["sexism"]),
        ("qcon-c", 77, ["threats", "threats/threats_of_harm"]),
        ("just-one-c", 77, ["threats_of_harm"]),
        ("umbrage-large", 154, ["sexism", "sexism/threats", "sexism/threats/threats_of_harm"]),
    ],
)
def test_edos_fits_each_of_its_tasks(data, recipe, count, first_sexist):
    tree = load_recipe(recipe).task
    rows = read(data, tree, "edos", "edos_labelled_aggregated.csv")
    assert len(rows) == count
    assert labels([row for row in rows if row.id == "post-2"], tree) == [first_sexist]


def test_ltedi_as_it_is_really_saved(tmp_path):
    lines = ["category\ttext   \t\t", "Homophobic\tone\ttwo\t", "Non-anti-LGBT+ content\tநன்றி\t\t"]
    (tmp_path / "a.tsv").write_text("\n".join([*lines, "Transphobic\tc\t\t", "\t", "\t"]), "utf-8")
    tree = load_recipe("ablimet-en").task
    rows = read(tmp_path, tree, "ltedi", "a.tsv")
    assert [row.text.split() for row in rows] == [["one", "two"], ["நன்றி"], ["c"]]
    assert labels(rows, tree) == [["homophobia"], ["neither"], ["transphobia"]]


def test_an_unknown_label_names_its_line(tmp_path):
    write_rows(tmp_path / "a.tsv", [["category", "text"], ["Homophobic", "a"], ["Rude", "b"]], "\t")
    with pytest.raises(UmbrageError, match="line 3: 'Rude' is not a value"):
        read(tmp_path, load_recipe("ablimet-en").task, "ltedi", "a.tsv")


def test_dont_patronize_me(tmp_path):
    paragraphs = [
        [1, "@@1", "homeless", "gb", 'They said "poor\tsouls".', 2],
        [2, "@@2", "migrant", "lk", "", 0],
        [3, "@@3", "women", "us", "Borderline.", 1],
    ]
    write_rows(tmp_path / "dontpatronizeme_pcl.tsv", DISCLAIMER + paragraphs, "\t")
    header, none = ["par_id", "label"], str([0] * 7)
    lists = tmp_path / "practice splits"
    write_rows(lists / "train_semeval_parids-labels.csv", [header, [1, "[1, 0, 0, 1, 0, 0, 0]"]])
    write_rows(lists / "dev_semeval_parids-labels.csv", [header, [3, none], [2, none]])
    found = {}
    for name in ("aliedalat-1", "aliedalat-2"):
        recipe = load_recipe(name)
        rows = read_corpus(locate(recipe.data[0], tmp_path), recipe.task)
        found[name] = labels(rows, recipe.task)
    assert [(row.split, row.text) for row in rows] == [
        ("train", 'They said "poor\tsouls". homeless United Kingdom'),
        ("dev", "Borderline. women United States"),
        ("dev", "migrant Sri Lanka"),
    ]
    assert found["aliedalat-1"] == [["patronising"], [], []]
    assert found["aliedalat-2"] == [["unbalanced_power_relations", "authority_voice"], [], []]


def test_an_open_quote_cannot_swallow_test_rows(tmp_path):
    (tmp_path / "t.tsv").write_text('t_0\t@@1\tpoor\tgb\t"Open\nt_1\t@@2\tpoor\tgb\tNext\n')
    with pytest.raises(UmbrageError, match="not 5 cells"):
        read(tmp_path, SEXISM, "dont_patronize_me_test", "t.tsv")


def test_the_stand_in_for_unlabelled_posts_has_no_edos_rows_and_no_labels(data):
    recipe = load_recipe("qcon-c")
    rows = read_corpus(locate(recipe.data[1], data), recipe.task)
    assert len(rows) == 45
    assert {(row.split, row.source) for row in rows} == {("unlabelled", "unlabelled")}
    assert np.isnan([row.targets for row in rows]).all()


def test_the_real_corpus_is_taken_over_its_stand_in(data, tmp_path):
    shutil.copytree(data / "open", tmp_path / "open")
    write_rows(tmp_path / "reddit_1M_unlabelled.csv", [["text"], ["a real post"]])
    recipe = load_recipe("qcon-c")
    assert [row.text for row in read_corpus(locate(recipe.data[1], tmp_path), recipe.task)] == [
        "a real post"
    ]


@pytest.mark.parametrize(("yes", "no"), [("sexist", "non-sexist"), (1, 0), ("YES", "no")])
def test_any_table_with_one_label_fits_a_task_with_one(tmp_path, yes, no):
    write_rows(tmp_path / "exist.tsv", [["text", "label"], ["one post", yes], ["two", no]], "\t")
    assert labels(read(tmp_path, SEXISM, "table", "exist.*"), SEXISM) == [["sexism"], []]


def test_a_tables_labels_must_be_mapped(tmp_path):
    rows = [
        ["text", "kind", "forum"],
        ["a b", "slur", "x"],
        ["c d", "joke", "y"],
        ["e f", "ok", "z"],
    ]
    write_rows(tmp_path / "own.csv", rows)
    settings = {"label_columns": ["kind"], "append": ["forum"]}
    with pytest.raises(UmbrageError, match="labels that the task lacks: 'joke', 'slur'"):
        read(tmp_path, SEXISM, "table", "own.csv", **settings)
    found = read(
        tmp_path,
        SEXISM,
        "table",
        "own.csv",
        map={"slur": "sexism", "joke": "", "ok": ""},
        **settings,
    )
    assert [(row.text, *row.targets) for row in found] == [("a b x", 1), ("c d y", 0), ("e f z", 0)]
