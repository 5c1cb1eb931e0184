import csv

import pytest
import tiny


@pytest.fixture
def toy():
    """(text, yes or no) rows, where "idiot" decides."""
    return [(text, "yes" if label == "rude" else "no") for text, label in tiny.toy_rows(160)]


@pytest.fixture
def write(tmp_path):
    def write(rows, header=("text", "removed")):
        path = tmp_path / "decisions.csv"
        with path.open("w", newline="", encoding="utf-8") as file:
            csv.writer(file).writerows([header, *rows])
        return path

    return write
