import csv

import pyarrow.parquet as pq
import pytest
from hypothesis import given
from hypothesis import strategies as st

from umbrage.tables import escape_formula, write_table

AWKWARD = [
    "=HYPERLINK(1)",
    "@ann hi",
    "'=already quoted",
    "-5",
    "007",
    "1234567890123456789",
    'a "quote", a\ttab,\r\nlines\rand\nmore',
    "\x1b[31m\x00 _x001B_ 😀",
    "<r>looks like <markup> &amp;</r>",
    " spaces ",
]


@pytest.mark.parametrize(
    "suffix", ["csv", "tsv", "txt", "jsonl", "json", "parquet", "xlsx", "csv.gz", "json.zst"]
)
def test_every_format_gives_back_what_was_written(tmp_path, cells, suffix):
    rows = [{"text": text, "=odd": "x", "umbrage_status": "ok"} for text in AWKWARD]
    write_table(tmp_path / f"out.{suffix}", rows)
    read = cells(tmp_path / f"out.{suffix}")
    assert read == rows


@given(st.lists(st.text("='+-@ \t\r\n1.a\",", min_size=1), min_size=1, max_size=4))
def test_escapes_are_undone(tmp_path_factory, cells, comments):
    path = tmp_path_factory.getbasetemp() / "escaped.csv"
    write_table(path, [{"text": text, "umbrage_status": "ok"} for text in comments])
    assert [row["text"] for row in cells(path)] == comments


@pytest.mark.parametrize("cell", ["=1+1", "+cmd", "-1+2", "@ann", "\t=1", " =1", "-"])
def test_formulas_are_escaped(tmp_path, cell):
    write_table(tmp_path / "out.csv", [{"text": cell}])
    with (tmp_path / "out.csv").open(newline="") as file:
        assert list(csv.reader(file))[1] == [f"'{cell}"]


@pytest.mark.parametrize("cell", ["-5", "+1.5", "-12,5", "-1e-3", "a=b", "'tis"])
def test_numbers_and_words_are_not(cell):
    assert escape_formula(cell) == cell


def test_apostrophes_in_other_peoples_files_stay(save, texts):
    assert texts(save("id,text\n1,'=) thanks\n")) == ["'=) thanks"]


def test_parquet_types_lose_no_digit(tmp_path):
    rows = [{"id": 2**62 + 1, "n": 1, "mixed": 2**62 + 1}, {"id": 1, "n": 0.5, "mixed": 0.5}]
    write_table(tmp_path / "out.parquet", [*rows, {"late": True}])
    assert pq.read_table(tmp_path / "out.parquet").to_pydict() == {
        "id": [2**62 + 1, 1, None],
        "n": [1, 0.5, None],
        "mixed": [str(2**62 + 1), "0.5", None],
        "late": [None, None, True],
    }
