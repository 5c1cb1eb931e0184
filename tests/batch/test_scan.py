"""What a scan writes."""

import json
import os
import pty
import subprocess
import sys
from datetime import UTC, datetime
from decimal import Decimal

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from umbrage.tables import open_table


def test_rows_keep_their_cells_and_gain_the_verdicts(scan, comments, read, detector, tmp_path):
    summary = scan("comments.csv").out
    rows = read(tmp_path / "comments.umbrage.csv")
    assert [{name: row[name] for name in list(row)[:3]} for row in rows] == read(comments)
    assert [row["umbrage_flagged"] for row in rows] == ["false", "true", "false", ""]
    assert [row["umbrage_status"] for row in rows] == ["ok", "ok", "empty", "unsupported_language"]
    verdict = detector.check(rows[1]["text"])
    assert rows[1]["umbrage_labels"].split(";") == verdict.labels
    assert {name: float(rows[1][name]) for name in list(rows[1])[6:]} == {
        f"umbrage_{label}": verdict.scores[label] for label in detector.tree.top_level
    }
    assert "4 rows: 1 flagged (25.0%), 1 not checked" in summary
    assert "insult" in summary
    assert "unsupported_language" in summary
    assert sorted(path.name for path in tmp_path.iterdir()) == [
        "comments.csv",
        "comments.umbrage.csv",
    ]


@pytest.mark.parametrize("suffix", ["tsv", "json", "parquet", "xlsx", "jsonl.zst"])
def test_a_result_can_be_scanned_again(scan, comments, tmp_path, suffix):
    scan(comments, "-o", "direct.csv")
    scan(comments, "-o", f"first.{suffix}", "--explain")
    assert "Replaced the umbrage_ columns" in scan(f"first.{suffix}", "-o", "again.csv").out
    assert (tmp_path / "again.csv").read_bytes() == (tmp_path / "direct.csv").read_bytes()


def test_columns_on_request(scan, comments, read, tmp_path, detector):
    (tmp_path / "rules.toml").write_text('flag = ["helpful"]')
    scan(comments, "-o", "out.jsonl", "--policy", "rules.toml", "--explain", "--sub-labels")
    first, second, *_ = read(tmp_path / "out.jsonl")
    assert (first["umbrage_flagged"], first["umbrage_policy"]) == (True, "flag: helpful")
    assert first["umbrage_words"] == ["helpful"]
    assert second["umbrage_words"]
    assert {f"umbrage_{label}" for label in detector.tree.names} < set(first)


def test_a_stated_language_is_believed(scan, comments):
    assert "unsupported_language" not in scan(comments, "-o", "-", "--language", "en").out


def test_only_flagged_and_worst_first(scan, comments, read, tmp_path):
    assert "left out" in scan(comments, "-o", "flagged.csv", "--only-flagged").out
    assert [row["author"] for row in read(tmp_path / "flagged.csv")] == ["bob"]
    scan(comments, "-o", "sorted.csv", "--worst-first")
    assert [row["id"][-2:] for row in read(tmp_path / "sorted.csv")] == ["89", "10", "07", "09"]


def test_totals_by_a_column(scan, comments, read, tmp_path):
    assert "bob" in scan(comments, "--group-by", "Author", "--totals", "totals.jsonl").out
    totals = read(tmp_path / "totals.jsonl")
    assert [(row["value"], row["rows"], row["flagged"], row["not_checked"]) for row in totals] == [
        ("bob", 1, 1, 0),
        ("ann", 2, 0, 0),
        ("cy", 1, 0, 1),
    ]


def test_the_report_shows_comments_as_text(scan, tmp_path):
    row = {"by": "<b>ann</b>", "text": "You worthless fucking idiot <script>alert(1)</script>"}
    (tmp_path / "in.jsonl").write_text(json.dumps(row))
    scan("in.jsonl", "--report", "report.html", "--group-by", "by")
    page = (tmp_path / "report.html").read_text("utf-8")
    assert "idiot &lt;script&gt;" in page
    assert "<script" not in page
    assert "<b>ann" not in page
    assert "<svg" in page


def test_formulas_are_escaped_unless_told_not_to(scan, tmp_path):
    (tmp_path / "in.csv").write_text("id,text\n-1,=1+1 is two\n")
    assert "\n-1,'=1+1 is two," in scan("in.csv", "-o", "-").out
    assert "\n-1,=1+1 is two," in scan("in.csv", "-o", "-", "--no-escape").out


def test_a_late_json_field_gets_a_column(scan, many, read, tmp_path):
    with many(210).open("a") as file:
        file.write('{"text": "bye", "late": {"a": 1.10}}\n{"id": 5}\n')
    scan("many.jsonl", "-o", "out.csv")
    *_, late, textless = read(tmp_path / "out.csv")
    assert list(late)[:4] == ["id", "text", "late", "umbrage_flagged"]
    assert late["late"] == '{"a": 1.10}'
    assert (textless["umbrage_status"], textless["umbrage_flagged"]) == ("empty", "")


def test_parquet_keeps_its_types(scan, tmp_path):
    columns = {
        "text": pa.array(["thanks a lot", None], pa.large_string()),
        "id": pa.array([2**64 - 1, None], pa.uint64()),
        "at": pa.array([1_700_000_000_123_456_789, None], pa.timestamp("ns", "Europe/Paris")),
        "day": pa.array([datetime(2024, 1, 1, tzinfo=UTC), None]),
        "price": pa.array([Decimal("1.10"), None]),
        "kind": pa.array(["a", "a"]).dictionary_encode(),
        "more": pa.array([{"tags": ["x"]}, None]),
    }
    pq.write_table(pa.table(columns), tmp_path / "in.parquet")
    scan("in.parquet")
    result = pq.read_table(tmp_path / "in.umbrage.parquet")
    assert result.select(list(columns)).equals(pq.read_table(tmp_path / "in.parquet"))
    assert result["umbrage_flagged"].to_pylist() == [False, False]


def test_the_result_opens_where_the_input_was_saved(scan, tmp_path):
    (tmp_path / "in.csv").write_text("id;text\n1;a nice café\n", "cp1252")
    scan("in.csv")
    assert (tmp_path / "in.umbrage.csv").read_text("utf-8").startswith("\ufeffid;text;umbrage_")


@pytest.mark.parametrize(("name", "contents"), [("a.csv", "id,text\n"), ("a.json", "[]")])
def test_an_export_with_no_comments(scan, tmp_path, name, contents):
    (tmp_path / name).write_text(contents)
    assert "Scanned 0 rows" in scan(name, "-o", "out.csv", "--report", "report.html").out
    assert "umbrage_flagged" in (tmp_path / "out.csv").read_text()


def test_a_folder(scan, comments, many, tmp_path):
    (tmp_path / "in" / "april").mkdir(parents=True)
    comments.rename(tmp_path / "in" / "march.csv")
    many(3, "in/april/posts.jsonl")
    assert "7 rows" in scan("in").out
    assert "7 rows" in scan("in", "-o", "out").out
    for folder in ("in", "out"):
        assert (tmp_path / folder / "march.umbrage.csv").exists()
        assert (tmp_path / folder / "april" / "posts.umbrage.jsonl").exists()
    scan("in", "-o", "all.parquet")
    with open_table(tmp_path / "all.parquet") as table:
        sources = [row.cells["umbrage_source"] for row in table]
    assert sources == ["in/april/posts.jsonl"] * 3 + ["in/march.csv"] * 4


def test_a_pipe_carries_only_rows(run):
    result = run("scan", "-", stdin='{"text": "thanks a lot"}\n')
    assert json.loads(result.stdout)["umbrage_status"] == "ok"
    assert "Scanned 1 row:" in result.stderr


def test_control_characters_never_reach_a_terminal(tmp_path):
    (tmp_path / "in.csv").write_text(
        "by,text\n\x1b]0;ann\x07,hello \x1b]0;there\x07 \x9b\n", "utf-8"
    )
    ours, theirs = pty.openpty()
    command = [sys.executable, "-m", "umbrage", "scan", "in.csv", "-o", "-", "--group-by", "by"]
    subprocess.run(command, cwd=tmp_path, stdout=theirs, stderr=theirs, check=True)
    shown = os.read(ours, 1 << 16).decode()
    os.close(ours)
    os.close(theirs)
    assert "hello \\x1b]0;there" in shown
    assert not {"\x07", "\x9b"} & set(shown)
