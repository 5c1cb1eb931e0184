"""What every benchmark shares: where the corpora are, tables, and timing a process."""

import argparse
import os
import platform
import subprocess
import sys
import time
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

import pandas as pd
import psutil

from umbrage.detect.workers import available_cores

UMBRAGE = [sys.executable, "-m", "umbrage"]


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


def print_machine() -> None:
    print(f"{platform.machine()}, {available_cores()} cores, load {os.getloadavg()[0]:.1f}")


@dataclass(frozen=True)
class Usage:
    seconds: float
    peak_megabytes: float


def measure(command: Sequence[object]) -> Usage:
    """Run a command. Memory is sampled, since a child's own peak includes its parent's."""
    started = time.perf_counter()
    process = psutil.Popen(list(map(str, command)), stdout=subprocess.DEVNULL)
    peak = 0
    while process.poll() is None:
        peak = max(peak, process.memory_info().rss)
        time.sleep(0.01)
    if process.returncode:
        raise SystemExit(f"{command} failed")
    return Usage(time.perf_counter() - started, peak / 1e6)
