"""`umbrage scan`: each format's rate against check_many, peak memory, and Dask against threads."""

import argparse
import tempfile
import time
from collections.abc import Iterator
from itertools import cycle, islice
from pathlib import Path

import umbrage
from benchmarks import common
from umbrage.tables import write_table

FORMATS = ["csv", "tsv", "txt", "jsonl", "json", "parquet", "xlsx", "csv.gz", "jsonl.zst"]
PARTS = ["formats", "memory", "cluster"]
# Makes the scan load the language identifier, as any real export would.
FOREIGN = "Nous avons passé une très belle journée au bord de la mer avec les enfants."


def write_input(path: Path, texts: Iterator[str]) -> Path:
    if path.suffix == ".txt":
        path.write_text("".join(f"{' '.join(text.split())}\n" for text in texts), "utf-8")
    else:
        rows = (
            {"id": f"{number:07}", "author": f"user{number % 997}", "text": text}
            for number, text in enumerate(texts)
        )
        write_table(path, rows)
    return path


def scan(path: Path, *options: object) -> common.Usage:
    return common.measure([*common.UMBRAGE, "scan", path, *options])


def scan_seconds(texts: list[str], suffix: str, folder: Path, *options: object) -> float:
    """Less start-up, which is timed on a file of two rows."""
    tiny = write_input(folder / f"tiny.{suffix}", iter([texts[0], FOREIGN]))
    full = write_input(folder / f"full.{suffix}", iter([*texts, FOREIGN]))
    return scan(full, *options).seconds - scan(tiny, *options).seconds


def check_many_seconds(texts: list[str]) -> float:
    detector = umbrage.load()
    detector.check(FOREIGN)
    started = time.perf_counter()
    for _ in detector.check_many(texts):
        pass
    return time.perf_counter() - started


def compare_formats(texts: list[str], folder: Path) -> None:
    # Timed before and after, since a machine's speed drifts.
    before = check_many_seconds(texts)
    seconds = {suffix: scan_seconds(texts, suffix, folder) for suffix in FORMATS}
    baseline = (before + check_many_seconds(texts)) / 2
    common.print_table(
        f"Rate on {len(texts):,} EDOS posts, less start-up (target: 90%)",
        ["read and written as", "rows/s", "of check_many"],
        [
            [name, f"{len(texts) / taken:,.0f}", f"{baseline / taken:.0%}"]
            for name, taken in {"check_many": baseline, **seconds}.items()
        ],
    )


def compare_cluster(texts: list[str], folder: Path) -> None:
    threads = scan_seconds(texts, "csv", folder, "--threads", 2)
    dask = scan_seconds(texts, "csv", folder, "--threads", 2, "--cluster", "local")
    common.print_table(
        f"Dask on {len(texts):,} EDOS posts, less start-up (target: 80%)",
        ["scored by", "rows/s", "of threads"],
        [
            [name, f"{len(texts) / taken:,.0f}", f"{threads / taken:.0%}"]
            for name, taken in (("two threads", threads), ("two one-core workers", dask))
        ],
    )


def short_texts(comments: list[str], count: int) -> Iterator[str]:
    """Distinct, so that no cache helps, and short, so that a million take minutes."""
    openings = [" ".join(comment.split()[:2]) for comment in comments]
    yield FOREIGN
    for number, opening in enumerate(islice(cycle(openings), count - 1)):
        yield f"{opening} {number}"


def compare_memory(
    comments: list[str], sizes: list[int], suffixes: list[str], folder: Path
) -> None:
    def peak(suffix: str, size: int) -> str:
        path = write_input(folder / f"short.{suffix}", short_texts(comments, size))
        return f"{scan(path).peak_megabytes:.0f}"

    common.print_table(
        "Peak memory in MB (target: under 400)",
        ["read and written as", *(f"{size:,} rows" for size in sizes)],
        [[suffix, *(peak(suffix, size) for size in sizes)] for suffix in suffixes],
    )


def read_arguments() -> argparse.Namespace:
    parser = common.parser(__doc__)
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--rows", type=int, default=10_000, help="posts for each rate, to 20,000")
    parser.add_argument(
        "--sizes", type=int, nargs="+", default=[10_000, 100_000], help="rows for each peak"
    )
    parser.add_argument("--memory-formats", nargs="+", choices=FORMATS, default=["csv"])
    return parser.parse_args()


def main() -> None:
    arguments = read_arguments()
    splits = (common.edos(arguments.data, split).text for split in ("test", "dev", "train"))
    texts = [text for split in splits for text in split][: arguments.rows]
    common.print_machine()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        if "formats" in arguments.only:
            compare_formats(texts, folder)
        if "cluster" in arguments.only:
            compare_cluster(texts, folder)
        if "memory" in arguments.only:
            comments = common.ordinary_comments(arguments.data)
            compare_memory(comments, arguments.sizes, arguments.memory_formats, folder)


if __name__ == "__main__":
    main()
