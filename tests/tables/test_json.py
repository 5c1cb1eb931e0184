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
