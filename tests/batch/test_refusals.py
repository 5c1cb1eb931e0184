"""Bad input gets one message, and costs the user nothing."""

import stat

import pytest


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["absent.csv"], "absent.csv does not exist"),
        (["comments.csv", "--text-column", "body"], "no column 'body'"),
        (["comments.csv", "--group-by", "thread"], "no column 'thread'"),
        (["comments.csv", "--model", "."], "not a model folder"),
        (["comments.csv", "-o", "comments.csv"], "would be overwritten"),
        (["comments.csv", "-o", "link.csv"], "would be overwritten"),
        (["comments.csv", "--report", "comments.csv"], "would be overwritten"),
        (["comments.csv", "-o", "a.csv", "--report", "a.csv"], "both be written"),
        (["comments.csv", "-o", "absent/out.csv"], "there is no folder absent"),
        (["comments.csv", "-o", "out.xls"], "not a format"),
        (["comments.csv", "--totals", "totals.csv"], "--group-by"),
    ],
)
def test_nothing_is_written(scan, comments, tmp_path, arguments, message):
    (tmp_path / "link.csv").symlink_to(comments)
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    assert message in scan(*arguments, status=1).err
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_a_text_past_the_limit_is_named(scan, tmp_path):
    (tmp_path / "in.csv").write_text(f"id,text\n1,{'so long ' * 130_000}\n")
    assert "line 2: its text has 1,040,000 characters" in scan("in.csv", status=1).err
    assert [path.name for path in tmp_path.iterdir()] == ["in.csv"]


def test_a_private_input_gives_a_private_result(scan, comments, tmp_path):
    comments.chmod(0o600)
    scan(comments, "--report", "report.html")
    assert {stat.S_IMODE(path.stat().st_mode) for path in tmp_path.iterdir()} == {0o600}
