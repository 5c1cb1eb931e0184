"""The wheel, installed on its own, away from the checkout and without extras."""

import csv
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


def call(*command, **options):
    return subprocess.run(
        list(map(str, command)), capture_output=True, text=True, check=False, **options
    )


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    folder = tmp_path_factory.mktemp("plain")
    built = call(sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", folder, cwd=ROOT)
    assert built.returncode == 0, built.stderr
    (wheel,) = folder.glob("*.whl")
    call(sys.executable, "-m", "venv", folder / "venv")
    result = call(folder / "venv/bin/pip", "install", "--no-compile", wheel)
    assert result.returncode == 0, result.stderr
    for name in ("comments.csv", "decisions.csv"):
        shutil.copy(ROOT / "examples" / name, folder)
    return folder


def test_the_wheel_is_small(installed):
    assert next(installed.glob("*.whl")).stat().st_size < 30_000_000


def test_it_runs_the_main_job(installed):
    result = call("venv/bin/umbrage", "scan", "comments.csv", cwd=installed)
    assert result.returncode == 0, result.stderr
    with (installed / "comments.umbrage.csv").open(encoding="utf-8-sig", newline="") as file:
        assert {row["umbrage_flagged"].lower() for row in csv.DictReader(file)} == {
            "true",
            "false",
            "",
        }


@pytest.mark.parametrize(
    ("arguments", "extra"),
    [("train decisions.csv -o model", "train"), ("serve", "serve")],
)
def test_a_missing_extra_is_named(installed, arguments, extra):
    result = call("venv/bin/umbrage", *arguments.split(), cwd=installed)
    assert result.returncode == 1
    assert f"[{extra}]" in result.stderr
    assert "Traceback" not in result.stderr
