import csv
import json
import sys
from types import SimpleNamespace

import pytest

from umbrage.cli.app import main

ABUSE = "Shut up, you worthless fucking idiot."
FINE = "Thank you, that was a helpful answer."
FOREIGN = "Nous avons passé une très belle journée au bord de la mer avec les enfants."


@pytest.fixture
def scan(monkeypatch, capsys, tmp_path):
    """The command, in this process to spare the start-up, and in the test's own folder."""
    monkeypatch.chdir(tmp_path)

    def scan(*arguments, status=0):
        monkeypatch.setattr(sys, "argv", ["umbrage", "scan", *map(str, arguments)])
        with pytest.raises(SystemExit) as stop:
            main()
        message = stop.value.code if isinstance(stop.value.code, str) else ""
        out, err = capsys.readouterr()
        assert (1 if message else stop.value.code) == status, message + err
        return SimpleNamespace(out=out, err=message + err)

    return scan


@pytest.fixture
def comments(tmp_path):
    """Row 1 is abusive, row 2 is empty, and row 3 is in French."""
    path = tmp_path / "comments.csv"
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows(
            [
                ["id", "author", "text"],
                ["007", "ann", FINE],
                ["1234567890123456789", "bob", ABUSE],
                ["009", "ann", ""],
                ["010", "cy", FOREIGN],
            ]
        )
    return path


@pytest.fixture
def many(tmp_path):
    def many(count, name="many.jsonl"):
        rows = (
            {"id": at, "text": f"{'thanks' if at % 7 else 'idiot'} {at}"} for at in range(count)
        )
        (tmp_path / name).write_text("".join(f"{json.dumps(row)}\n" for row in rows))
        return tmp_path / name

    return many


@pytest.fixture(scope="session")
def read():
    """With the standard library, so that our reader cannot hide our writer's faults."""

    def read(path):
        with path.open(newline="", encoding="utf-8") as file:
            return list(csv.DictReader(file) if path.suffix == ".csv" else map(json.loads, file))

    return read
