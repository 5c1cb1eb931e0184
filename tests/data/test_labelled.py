import csv
import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from umbrage import UmbrageError
from umbrage.data.labelled import read_labelled
from umbrage.labels import LabelTree


def write(folder, **columns):
    path = folder / "labels.csv"
    count = len(next(iter(columns.values())))
    columns = {"text": [f"this is comment number {n}" for n in range(count)], **columns}
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([columns, *zip(*columns.values(), strict=True)])
    return path


def held(file):
    """The labels of each example, with "?" before those that it leaves open."""
    return [
        {
            f"?{name}" if np.isnan(target) else name
            for name, target in zip(file.tree.names, example.targets, strict=True)
            if target != 0
        }
        for example in file.examples
    ]


@pytest.mark.parametrize(
    "cells",
    [
        ["yes", "no", "YES ", " No"],
        ["TRUE", "FALSE", "true", "False"],
        ["1", "0", "1.0", "0,0"],
        ["y", "n", "x", "N"],
        ["WAHR", "FALSCH", "ja", "nein"],
        ["Rude", "OK.", "ｒｕｄｅ ", "fine"],
        ["rude", "not rude", "RUDE", "Not_Rude"],
    ],
)
def test_two_classes_are_one_label_however_they_are_written(tmp_path, cells):
    file = read_labelled(write(tmp_path, Rude=cells), "rude")
    assert file.tree == LabelTree(names=("rude",))
    assert held(file) == [{"rude"}, set(), {"rude"}, set()]


def test_rows_without_a_label_or_a_text_are_counted_and_never_fine(tmp_path):
    texts = ["a rude one", "not looked at", "hard to say", " ", "a kind one"]
    file = read_labelled(write(tmp_path, text=texts, bad=["yes", "", "N/A", "no", "no"]), "bad")
    assert [example.text for example in file.examples] == ["a rude one", "a kind one"]
    assert (file.rows, file.unlabelled, file.empty) == ([2, 6], 2, 1)


def test_empty_cells_are_fine_on_request(tmp_path):
    path = write(tmp_path, spam=["x", "", "-"])
    assert held(read_labelled(path, "spam", negative="")) == [{"spam"}, set()]
    assert read_labelled(path, "spam", negative="-").rows == [2, 4]


def test_negative_overrides_what_a_word_usually_means(tmp_path):
    file = read_labelled(write(tmp_path, label=["N/A", "neutral", "spam"]), negative="n/a")
    assert held(file) == [{"fine"}, {"neutral"}, {"spam"}]


def test_three_classes_compete(tmp_path):
    file = read_labelled(
        write(tmp_path, label=["Spam", "ok", "Personal attack", "personal_attack"])
    )
    assert (file.tree.exclusive, file.tree.negative) == (("",), "ok")
    assert held(file) == [{"spam"}, {"ok"}, {"personal attack"}, {"personal attack"}]


@pytest.mark.parametrize(
    "both",
    ["spam,insult", "Spam, Insult", "spam; insult", "spam|insult", "spam insult", "spam + insult",
     '["spam", "insult"]', "['spam', 'insult']", "spam\ninsult"],
)  # fmt: skip
def test_several_labels_in_a_cell(tmp_path, both):
    file = read_labelled(write(tmp_path, label=[both, "spam", "insult", "none"]))
    assert not file.tree.exclusive
    assert held(file) == [{"spam", "insult"}, {"spam"}, {"insult"}, set()]


def test_a_comma_may_be_part_of_a_name(tmp_path):
    file = read_labelled(write(tmp_path, label=["threats, plans to harm", "spam", "none"]))
    assert held(file)[0] == {"threats, plans to harm"}


def test_one_column_for_each_label_leaves_empty_cells_open(tmp_path):
    path = write(tmp_path, spam=["1", "0", ""], rude=["0.75", "", "yes"])
    file = read_labelled(path, ["spam", "rude"])
    assert held(file) == [{"spam", "rude"}, {"?rude"}, {"?spam", "rude"}]
    assert file.examples[0].targets[1] == 0.75


def test_paths_imply_their_parents_and_a_bare_parent_leaves_its_kind_open(tmp_path):
    file = read_labelled(write(tmp_path, label=["Spam / Links", "spam/money", "spam", "ok"]))
    assert file.tree.exclusive == ("spam",)
    assert held(file) == [
        {"spam", "spam/links"},
        {"spam", "spam/money"},
        {"spam", "?spam/links", "?spam/money"},
        set(),
    ]


def test_columns_named_as_paths_imply_their_parent(tmp_path):
    columns = {"spam/links": ["1", "0", "0"], "spam/money": ["", "0", ""]}
    file = read_labelled(write(tmp_path, **columns), list(columns))
    assert held(file) == [{"spam", "spam/links", "?spam/money"}, set(), {"?spam", "?spam/money"}]


def test_a_second_column_gives_kinds_or_more_labels(tmp_path):
    first = ["spam", "spam", "rude", "ok"]
    path = write(tmp_path, a=first, kind=["links", "money", "", "none"], b=["rude", "", "", ""])
    assert held(read_labelled(path, ["a", "kind"]))[:2] == [
        {"spam", "spam/links"},
        {"spam", "spam/money"},
    ]
    assert held(read_labelled(path, ["a", "b"])) == [{"spam", "rude"}, {"spam"}, {"rude"}, set()]


@pytest.mark.parametrize(
    "cells",
    [["red", "blue"], ["0", "1", "2"], ["positive", "neutral", "negative"], ["not ok", "spam"],
     ["non-consensual", "spam"]],
)  # fmt: skip
def test_an_unclear_fine_class_is_asked_for(tmp_path, cells):
    path = write(tmp_path, label=cells)
    with pytest.raises(UmbrageError, match="--negative"):
        read_labelled(path)
    file = read_labelled(path, negative=cells[1].upper())
    assert held(file)[1] <= {file.tree.negative}
    assert held(file)[0] == {cells[0]}


def test_a_model_remembers_which_of_its_classes_is_fine(tmp_path):
    path = write(tmp_path, label=["red", "blue"])
    assert held(read_labelled(path, models=[LabelTree(names=("red",))])) == [{"red"}, set()]
    with pytest.raises(UmbrageError, match="--negative"):
        read_labelled(path, models=[LabelTree(names=("red", "green"))])


def test_yes_may_mean_fine(tmp_path):
    path = write(tmp_path, approved=["yes", "no"], shown=["1", "0"])
    assert held(read_labelled(path, "approved")) == [set(), {"not_approved"}]
    file = read_labelled(path, "shown", negative="1")
    assert held(file) == [set(), {"not_shown"}]
    assert held(read_labelled(path, "shown", models=[file.tree])) == held(file)


def test_the_column_added_to_a_scan_is_found(tmp_path):
    path = write(
        tmp_path,
        pinned=["true", "false"],
        umbrage_flagged=["true", "false"],
        umbrage_labels=["insult", ""],
        flagged=["no", "yes"],
    )
    file = read_labelled(path)
    assert file.label_columns == ["flagged"]
    assert held(file) == [set(), {"own_flagged"}]


def test_splits_and_groups(tmp_path):
    splits = ["Train", "validation", "TEST", ""]
    path = write(tmp_path, label=["1", "0", "1", "0"], Split=splits, thread=["a", "a", "b", "c"])
    file = read_labelled(path, group_column="thread")
    assert [example.split for example in file.examples] == ["train", "dev", "test", "train"]
    assert (file.has_split, file.groups) == (True, ["a", "a", "b", "c"])
    assert not read_labelled(write(tmp_path, label=["1", "0"], dataset=["a", "b"])).has_split


def test_typed_values_in_json(tmp_path):
    rows = [
        {"text": "buy my things", "mod": {"tags": ["spam", "rude"]}, "bad": True},
        {"text": "a fine day", "mod": {"tags": []}, "bad": False},
        {"text": "not seen yet", "mod": {"tags": None}, "bad": None},
    ]
    path = tmp_path / "labels.jsonl"
    path.write_text("\n".join(map(json.dumps, rows)))
    assert held(read_labelled(path, "mod.tags")) == [{"spam", "rude"}, set()]
    assert held(read_labelled(path, "bad")) == [{"bad"}, set()]


@pytest.mark.parametrize(
    ("columns", "options", "message"),
    [
        ({"label": ["1", "0"]}, {"label_columns": "lable"}, "no column 'lable'"),
        ({"label": ["1", "0"]}, {"label_columns": "text"}, "both the text and the labels"),
        ({"label": ["", ""]}, {"label_columns": "label"}, "No row .* is labelled"),
        ({"label": ["ok", "OK"]}, {}, "only one class"),
        ({"label": ["spam", ""]}, {}, "only one class"),
        ({"label": ["yes", "no", "yse"]}, {}, "line 4 has 'yse'"),
        ({"label": ["red", "blue"]}, {"negative": "green"}, "'green' is not a value"),
        ({"label": ["1", "0"], "split": ["train", "tset"]}, {}, "Line 3 has 'tset'"),
        ({"pinned": ["1", "0"], "edited": ["0", "1"]}, {}, "Several columns"),
        ({"votes": ["12", "7"]}, {}, "no column that looks like labels"),
        ({"label": [f"u{n}" for n in range(300)]}, {}, "300 different values"),
    ],
)
def test_faults_are_named(tmp_path, columns, options, message):
    with pytest.raises(UmbrageError, match=message):
        read_labelled(write(tmp_path, **columns), **options)


@given(st.lists(st.text("ab/;, []-0", max_size=6), min_size=1, max_size=5))
def test_any_cells_give_a_consistent_tree_or_a_message(tmp_path_factory, cells):
    path = write(tmp_path_factory.getbasetemp(), label=["ok", *cells])
    try:
        file = read_labelled(path, "label")
    except UmbrageError:
        return
    for labels in held(file):
        assert all({*file.tree.lineage(name)} <= labels for name in labels if name[0] != "?")
