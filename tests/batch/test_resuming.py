import re
import resource
import signal
import subprocess
import sys
import time

import pytest

ROWS = 1200


def reused(summary):
    found = re.search(r"had scored ([\d,]+) rows", summary)
    return int(found[1].replace(",", "")) if found else 0


@pytest.fixture
def stopped(scan, many):
    """A scan that a damaged last line has stopped, and the file's good lines."""
    path = many(20)
    good = path.read_text()
    path.write_text(good + '{"text": "cut sh\n')
    assert "many.jsonl, line 21" in scan("many.jsonl", status=1).err
    assert not path.with_suffix(".umbrage.jsonl").exists()
    return path, good


def test_a_damaged_row_can_be_marked(scan, stopped, read, tmp_path):
    assert reused(scan("many.jsonl", "--keep-going").out) == 20
    last = read(tmp_path / "many.umbrage.jsonl")[20]
    assert (last["umbrage_status"], last["umbrage_flagged"]) == ("damaged", None)
    assert last["umbrage_damaged_line"] == '{"text": "cut sh'


def test_a_changed_input_is_noticed(scan, stopped, tmp_path):
    path, good = stopped
    path.write_text(good.replace("thanks 5", "moron! 5"))
    summary = scan("many.jsonl").out
    assert "scored again from row 6" in summary
    assert reused(summary) == 5
    assert scan("many.jsonl", "-o", "-").out == (tmp_path / "many.umbrage.jsonl").read_text()


def test_a_changed_model_is_noticed(scan, stopped, tmp_path):
    (tmp_path / "rules.toml").write_text("thresholds = {insult = 0.01}")
    summary = scan("many.jsonl", "--keep-going", "--policy", "rules.toml").out
    assert "have changed" in summary
    assert not reused(summary)


def test_damaged_saved_work_is_not_trusted(scan, stopped, tmp_path):
    (journal,) = tmp_path.glob(".*/journal.sqlite")
    journal.write_bytes(b"not a database" * 100)
    assert "started again" in scan("many.jsonl", "--keep-going").out


@pytest.mark.parametrize(
    ("stop", "suffix"),
    [(signal.SIGKILL, "xlsx"), (signal.SIGINT, "csv.gz")],
    ids=["kill", "ctrl-c"],
)
def test_a_stopped_scan_ends_with_the_same_bytes(scan, run, many, tmp_path, stop, suffix):
    lines = many(ROWS).read_bytes().splitlines(keepends=True)
    scan("many.jsonl", "-o", f"unbroken.{suffix}")
    arguments = ["scan", "-", "-o", f"out.{suffix}"]
    # The input is a pipe that stays open, so the scan cannot end before it is stopped.
    with subprocess.Popen(
        [sys.executable, "-m", "umbrage", *arguments],
        stdin=subprocess.PIPE,
        stderr=subprocess.PIPE,
        bufsize=0,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.default_int_handler),
    ) as first:
        first.stdin.write(b"".join(lines[:250]))
        while first.poll() is None and not any(tmp_path.glob(".*/journal.sqlite")):
            time.sleep(0.1)
        for at in range(250, ROWS, 25):
            if any(b'"ok"' in file.read_bytes() for file in tmp_path.glob(".*/journal.sqlite")):
                break
            first.stdin.write(b"".join(lines[at : at + 25]))
            time.sleep(0.2)
        assert "Another scan" in scan("many.jsonl", "-o", f"out.{suffix}", status=1).err
        first.send_signal(stop)
        assert b"Traceback" not in first.stderr.read()
    assert not (tmp_path / f"out.{suffix}").exists()
    assert 0 < reused(run(*arguments, stdin=b"".join(lines).decode()).stdout) < ROWS
    resumed, unbroken = (tmp_path / f"{name}.{suffix}" for name in ("out", "unbroken"))
    assert resumed.read_bytes() == unbroken.read_bytes()
    assert not list(tmp_path.glob(".*"))


def test_a_full_disk_loses_no_work(scan, run, many, tmp_path):
    many(ROWS)
    unbroken = scan("many.jsonl", "-o", "-").out
    room = len(unbroken) // 2
    result = run(
        "scan",
        "many.jsonl",
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (room, room)),
    )
    assert "could not be written" in result.stderr
    assert "Traceback" not in result.stderr
    assert not (tmp_path / "many.umbrage.jsonl").exists()
    assert reused(scan("many.jsonl").out) > 0
    assert (tmp_path / "many.umbrage.jsonl").read_text() == unbroken
