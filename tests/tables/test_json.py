import io
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from umbrage import UmbrageError
from umbrage.tables import open_table, write_table

ROWS = [{"id": 1, "text": "what a day"}, {"id": 2, "text": "so it was"}]


@pytest.mark.parametrize("name", ["a.json", "a"])
@pytest.mark.parametrize(
    "contents",
    [
        json.dumps(ROWS),
        json.dumps(ROWS, indent=2),
        "\ufeff" + "\r\n\r\n".join(map(json.dumps, ROWS)),
        "\n".join(json.dumps(row, indent=2) for row in ROWS),
        json.dumps({"channel": "general", "messages": ROWS}),
    ],
)
def test_the_shapes_of_json(save, cells, name, contents):
    assert cells(save(contents, name)) == ROWS


def test_values_come_out_as_they_went_in(save, cells, tmp_path):
    line = (
        '{"id": 1234567890123456789012, "price": 1.10, "x": [1e400, null], "text": "\\ud83d é"}\n'
    )
    write_table(tmp_path / "out.jsonl", cells(save(line, "in.jsonl")))
    assert (tmp_path / "out.jsonl").read_text("utf-8") == line


def test_values_that_parquet_has_no_type_for_become_text(save, cells, tmp_path):
    line = '{"n": 1e999999999999999999999, "\\ud83d": "\\ud83d"}'
    write_table(tmp_path / "out.parquet", cells(save(line, "in.jsonl")))
    assert cells(tmp_path / "out.parquet") == [{"n": "1e" + "9" * 21, "\\ud83d": "\\ud83d"}]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ('{"text": "cut sh', "not valid JSON"),
        ("12", "neither a JSON object"),
        ('{"text": "one", "text": "two"}', "same key twice"),
        pytest.param('{"a": ' + "[" * 101 + "]" * 101 + "}", "nested more than 100", id="deep"),
        pytest.param("[" * 100_000, "nested more than 100", id="very deep"),
    ],
)
def test_a_damaged_line_is_named(save, texts, line, cause):
    with pytest.raises(UmbrageError, match=f"line 3: .*{cause}"):
        texts(save(f'{{"text": "what a day"}}\n\n{line}\n', "a.jsonl"))


@pytest.mark.parametrize("end", ["", ",", ', {"text": "cut', ' {"text": "x"}]', "]]"])
def test_a_broken_array_is_not_taken_for_a_whole_one(save, texts, end):
    with pytest.raises(UmbrageError, match="line 2"):
        texts(save('[\n{"text": "what a day"}' + end, "a.json"))


class Trickle(io.BytesIO):
    """Gives a few bytes at a time, so that values are cut at every place."""

    def readinto(self, buffer):
        return super().readinto(memoryview(buffer)[:5])


VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(-1e9, 1e9) | st.text(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(), inner, max_size=3),
    max_leaves=6,
)


@given(st.lists(st.dictionaries(st.text(), VALUES, max_size=3), max_size=4))
def test_an_array_is_read_in_any_pieces(rows):
    with open_table(Trickle(json.dumps(rows, indent=1).encode()), name="a.json") as table:
        assert [row.cells for row in table] == rows


@pytest.mark.parametrize(
    "export",
    [
        {"post_stream": {"posts": ROWS}, "suggested_topics": [{"title": "Another topic"}] * 5},
        {"message": "OK", "data": {"children": ROWS}, "count": 2},
        {"comments": [row["text"] for row in ROWS]},
        {"id": {"0": 1, "1": 2}, "text": {"0": "what a day", "1": "so it was"}},
        {"a1": ROWS[0], "b2": ROWS[1]},
    ],
)
def test_rows_are_found_inside_an_object(texts, save, export):
    assert texts(save(json.dumps(export), "a.json")) == ["what a day", "so it was"]


def test_an_object_with_a_text_of_its_own_is_one_row(save, texts):
    assert texts(save('{"text": "hello", "tags": [{"name": "news"}]}', "a.json")) == ["hello"]


def test_two_lists_of_texts_are_asked_about(save, texts):
    path = save(json.dumps({"posts": ROWS[:1], "comments": ROWS[1:]}), "a.json")
    with pytest.raises(UmbrageError, match="posts, comments"):
        texts(path)
    assert texts(path, sheet="comments") == ["so it was"]


def test_a_wrapped_list_may_be_longer_than_the_limit_on_a_row(monkeypatch):
    monkeypatch.setattr("umbrage.tables.limits.LINE_CHARACTERS", 100)
    export = json.dumps({"count": 1234567890, "messages": ROWS * 20})
    with open_table(Trickle(export.encode()), name="a.json") as table:
        assert [row.cells for row in table] == ROWS * 20


def test_a_wrapped_list_that_is_cut_short_is_not_taken_for_a_whole_one(save, texts):
    with pytest.raises(UmbrageError, match="line 10"):
        texts(save(json.dumps({"messages": ROWS}, indent=1)[:-5], "a.json"))


def test_formatted_runs_are_one_text(save, texts):
    runs = {"text": ["what ", {"type": "bold", "text": "a"}, " day"]}
    assert texts(save(json.dumps([ROWS[1], runs]), "a.json")) == ["so it was", "what a day"]


def test_a_reddit_thread_gives_its_post_and_every_reply(save):
    def listing(*children):
        return {"kind": "Listing", "data": {"children": children}}

    def comment(body, *replies):
        data = {"body": body, "body_html": f"<p>{body}</p>"}
        return {"kind": "t1", "data": data | {"replies": listing(*replies) if replies else ""}}

    post = {"kind": "t3", "data": {"title": "Bike lanes", "selftext": "Any views?"}}
    more = {"kind": "more", "data": {"children": ["k3j2"]}}
    comments = listing(
        comment("at last", comment("why so", comment("just so"))), comment("no"), more
    )
    with open_table(save(json.dumps([listing(post), comments]), "thread.json")) as table:
        found = list(map(table.text_column().text, table))
    assert found == ["Bike lanes\nAny views?", "at last", "why so", "just so", "no"]
    assert "more comments" in table.notes[-1]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
def test_a_twitter_archive_gives_its_tweets(save, texts, encoding):
    tweets = [{"tweet": {"id_str": "17", "full_text": row["text"]}} for row in ROWS]
    script = f"window.YTD.tweets.part0 = {json.dumps(tweets, indent=2)}"
    assert texts(save(script, "tweets.js", encoding)) == ["what a day", "so it was"]
