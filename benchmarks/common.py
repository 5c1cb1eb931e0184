"""What every benchmark shares: where the corpora are, and how tables are printed."""

import argparse
import os
import platform
from collections.abc import Iterable, Sequence
from pathlib import Path

import pandas as pd

from umbrage.detect.workers import available_cores


def parser(description: str | None) -> argparse.ArgumentParser:
    arguments = argparse.ArgumentParser(description=description)
    arguments.add_argument(
        "--data", type=Path, required=True, help="the folder of corpora (see docs/data.md)"
    )
    return arguments


def edos(data: Path, split: str) -> pd.DataFrame:
    table = pd.read_csv(data / "edos" / "edos_labelled_aggregated.csv")
    return table[table.split == split]


def open_corpora(data: Path, split: str) -> pd.DataFrame:
    table = pd.read_parquet(data / "open" / "labelled.parquet")
    return table[table.split == split]


def ordinary_comments(data: Path, split: str = "dev") -> list[str]:
    table = open_corpora(data, split)
    return table.text[table.source == "goemotions"].tolist()


def print_table(title: str, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """In Markdown, ready for the docs."""
    print(f"\n### {title}\n")
    for row in (header, ["---"] * len(header), *rows):
        print(f"| {' | '.join(map(str, row))} |", flush=True)


def machine() -> str:
    return f"{platform.machine()}, {available_cores()} cores, load {os.getloadavg()[0]:.1f}"


def print_machine() -> None:
    print(machine())
