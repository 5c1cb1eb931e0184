import pytest

from umbrage.tables import Hints, open_table


@pytest.fixture
def save(tmp_path):
    def save(contents, name="comments.csv", encoding="utf-8"):
        path = tmp_path / name
        path.write_bytes(contents if isinstance(contents, bytes) else contents.encode(encoding))
        return path

    return save


@pytest.fixture(scope="session")
def texts():
    def texts(path, column=None, **hints):
        with open_table(path, expect=[column], hints=Hints(**hints)) as table:
            text = table.text_column(column)
            return [text.text(row) for row in table]

    return texts


@pytest.fixture(scope="session")
def cells():
    def cells(path):
        with open_table(path) as table:
            return [row.cells for row in table]

    return cells
