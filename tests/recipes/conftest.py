import json

import corpus_files
import pytest
from typer.testing import CliRunner

from umbrage.cli.app import app


@pytest.fixture(scope="session")
def data(tmp_path_factory):
    return corpus_files.write_all(tmp_path_factory.mktemp("data"))


@pytest.fixture(scope="session")
def cache(tmp_path_factory):
    return tmp_path_factory.mktemp("cache")


@pytest.fixture(scope="session")
def umbrage_command():
    """The command line in this process, which spares importing torch for every run."""

    def command(*arguments):
        return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)

    return command


@pytest.fixture(scope="session")
def train(umbrage_command, data, cache, tiny_encoder, tmp_path_factory):
    """Run a recipe on the tiny encoder. The result has its `folder` and `scores` added."""

    def train(recipe, *options, changes=()):
        folder = tmp_path_factory.mktemp("run") / "model"
        tiny = [f"encoder={tiny_encoder}", "epochs=1", f"wordnet={data / 'wordnet'}"]
        if recipe in ("qcon-a", "qcon-b", "qcon-c"):
            tiny.append(f"silver.*.encoder={tiny_encoder}")
        result = umbrage_command(
            *("train", "--recipe", recipe, "--data", data, "-o", folder, "--cache", cache),
            *(word for change in (*tiny, *changes) for word in ("--set", change)),
            *options,
        )
        assert result.exit_code == 0, result.output
        result.folder = folder
        figures = json.loads((folder / "scores.json").read_text())["scores"]
        result.scores = {(each["measure"], each["system"], each["split"]): each for each in figures}
        return result

    return train
