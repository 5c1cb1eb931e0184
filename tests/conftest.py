import subprocess
import sys

import pytest
from hypothesis import settings

import umbrage

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def detector():
    return umbrage.load()


@pytest.fixture(scope="session")
def run():
    """Run the command line as a user would."""

    def run(*arguments, stdin=None, **options):
        command = [sys.executable, "-m", "umbrage", *map(str, arguments)]
        return subprocess.run(
            command, input=stdin, capture_output=True, encoding="utf-8", check=False, **options
        )

    return run


@pytest.fixture(scope="session")
def tiny_encoder(tmp_path_factory):
    import tiny

    return tiny.build_encoder(tmp_path_factory.mktemp("encoder"))


@pytest.fixture(scope="session")
def tiny_model(tiny_encoder, tmp_path_factory):
    """A model folder for the toy task in `tiny`."""
    import tiny

    folder = tmp_path_factory.mktemp("models") / "toy"
    return tiny.run_recipe(tiny.toy_recipe(tiny_encoder), tiny.toy_examples(), folder).path
