import json

import pytest

from umbrage import UmbrageError
from umbrage.tables import open_table


@pytest.mark.parametrize(
    "contents",
    [
        "id,Comment Text\n1,what a day\n",
        "comments,post,blurb\n12,p_1,what a day\n",
        "title,body,comment_id\nA rather long title,what a day,abc def\n",
        "author name,url,blurb\nAnn van Lee,https://example.org/a/b,what a day\n",
    ],
)
def test_the_text_is_found_by_name_and_content(save, texts, contents):
    assert texts(save(contents)) == ["what a day"]


@pytest.mark.parametrize(
    ("header", "listed"),
    [
        ("id,comment,reply", "comment, reply"),
        ("id,question,answer", "question, answer"),
        ("id,text,text", "text, text_2"),
    ],
)
def test_two_candidates_are_asked_about(save, texts, header, listed):
    path = save(f"{header}\n1,how are you,very well thanks\n")
    with pytest.raises(UmbrageError, match=f"{listed}.\nName one with --text-column"):
        texts(path)
    assert texts(path, listed.split()[-1].upper()) == texts(path, "3") == ["very well thanks"]


def test_no_candidate_lists_the_columns(save, texts):
    path = save("id,created,score\n1,2024-01-01,5\n")
    with pytest.raises(UmbrageError, match=r"looks like text \(columns: id, created, score\)"):
        texts(path)
    with pytest.raises(UmbrageError, match="no column 'body'"):
        texts(path, "body")


def test_dotted_paths_reach_nested_fields(save, texts):
    row = {"data": {"body": "what a day"}, "replies": [{"by": "ann"}], "a.b": "flat"}
    path = save(json.dumps(row), "posts.jsonl")
    assert texts(path) == texts(path, "Data.Body") == ["what a day"]
    assert texts(path, "replies.0.by") == ["ann"]
    assert texts(path, "a.b") == ["flat"]


def test_find_takes_the_first_name_that_exists(save):
    with open_table(save("text,Data Split\nwhat a day,dev\n")) as table:
        assert table.find("fold", "data_split").name == "Data Split"
        assert table.find("fold") is None
