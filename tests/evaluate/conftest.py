import csv

import pytest

import umbrage


@pytest.fixture(scope="session")
def toy(tiny_model):
    return umbrage.load(tiny_model, threads=1)


@pytest.fixture
def save(tmp_path):
    def save(rows, header=("text", "label")):
        path = tmp_path / "labels.csv"
        with path.open("w", newline="", encoding="utf-8") as file:
            csv.writer(file).writerows([header, *rows])
        return path

    return save
