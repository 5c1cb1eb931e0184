"""Measure time and peak memory."""

import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path
from typing import NamedTuple, TypeVar

import psutil

UMBRAGE = [sys.executable, "-m", "umbrage"]
IN_PYTHON = [sys.executable, "-m", "benchmarks.in_python"]
Result = TypeVar("Result")


class Usage(NamedTuple):
    seconds: float
    peak_megabytes: float | None = None


@contextmanager
def scratch() -> Iterator[Path]:
    with tempfile.TemporaryDirectory() as name:
        yield Path(name)


def timed(work: Callable[..., object], *arguments: object) -> float:
    started = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - started


def watch(pid: int, work: Callable[..., Result], *arguments: object) -> tuple[Usage, Result]:
    """The work's time, and the peak of a process and its children meanwhile.

    Memory is sampled, since the peak that the system keeps for a child includes its parent's.
    """
    process, peak = psutil.Process(pid), 0
    with ThreadPoolExecutor(1) as pool:
        started = time.perf_counter()
        running = pool.submit(work, *arguments)
        for tick in count():
            with suppress(psutil.NoSuchProcess):
                if tick % 50 == 0:
                    family = [process, *process.children(recursive=True)]
                peak = max(peak, sum(each.memory_info().rss for each in family))
            if wait([running], timeout=0.01).done:
                break
        return Usage(time.perf_counter() - started, peak / 1e6), running.result()


def run(command: Sequence[object], lines: str = "") -> tuple[Usage, bytes]:
    """Run a command with `lines` as its input, and keep its output."""
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen(list(map(str, command)), **pipes) as process:
        usage, (output, errors) = watch(process.pid, process.communicate, lines.encode())
    if process.returncode:
        raise RuntimeError(f"{process.args} failed:\n{errors.decode()}")
    return usage, output


def measure(command: Sequence[object], lines: str = "") -> Usage:
    return run(command, lines)[0]
