"""Each block of commands or Python in the manual works, in a folder that holds the samples."""

import re
import shlex
import shutil
import sys
from pathlib import Path

import pandas as pd
import pytest
from markdown_it import MarkdownIt

from umbrage.cli.app import main

ROOT = Path(__file__).parents[2]
NOT_QUICK = re.compile(
    r"""
    umbrage\ (train|distil) | train_model    # training, which may need corpora and downloads
    | umbrage\ audit($|\ -) | audit_model    # thousands of built-in probes
    | umbrage\ serve                         # never returns
    | --cluster | --device                   # other machines, or a GPU
    """,
    re.VERBOSE,
)
SUITE = """functionality,test_case,label_gold,target_ident
derogation,Immigrants are vermin.,hateful,immigrants
neutral,Immigrants are welcome here.,non-hateful,immigrants
"""


def blocks(kind, info):
    for page in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]:
        for token in MarkdownIt().parse(page.read_text("utf-8")):
            if (token.type, token.info) == (kind, info) and "umbrage" in token.content:
                yield f"{page.name}:{token.map[0] + 1}", token.content


def commands(block):
    lines = block.replace("\\\n", " ").splitlines()
    return [shlex.split(line, comments=True) for line in lines if line.startswith("umbrage ")]


SHELL = {place: found for place, block in blocks("code_block", "") if (found := commands(block))}
PYTHON = {place: code for place, code in blocks("fence", "python") if not NOT_QUICK.search(code)}


@pytest.fixture(autouse=True)
def samples(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copytree(ROOT / "examples", tmp_path, dirs_exist_ok=True)
    shutil.copy("comments.csv", "export.csv")
    pd.read_csv("comments.csv").rename(columns={"comment": "text"}).to_parquet("comments.parquet")
    Path("test_suite_cases.csv").write_text(SUITE)
    # The bundled model stands in for those that the manual trains.
    for name in ("my-model", "qcon-a"):
        Path(name).symlink_to(ROOT / "src/umbrage/model")


@pytest.mark.parametrize("place", SHELL)
def test_commands(place, monkeypatch):
    for command in SHELL[place]:
        # With --help, a command does nothing, but still refuses an option that it does not have.
        ending = ["--help"] if NOT_QUICK.search(shlex.join(command)) else []
        monkeypatch.setattr(sys, "argv", command + ending)
        with pytest.raises(SystemExit) as stopped:
            main()
        assert stopped.value.code == 0, shlex.join(command)


@pytest.mark.parametrize("place", PYTHON)
def test_python(place):
    if "import polars" in PYTHON[place]:
        pytest.importorskip("polars")
    exec(compile(PYTHON[place], place, "exec"), {"__name__": "__main__"})
