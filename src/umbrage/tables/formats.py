"""What a file's name says about its format."""

from pathlib import PurePath
from typing import get_args

from umbrage.tables.rows import Format

FORMATS: tuple[Format, ...] = get_args(Format)
_BY_SUFFIX: dict[str, Format] = {
    **{f".{form}": form for form in FORMATS},
    ".tab": "tsv",
    ".ndjson": "jsonl",
    ".pq": "parquet",
    ".xlsm": "xlsx",
}
_COMPRESSIONS = {".gz": "gzip", ".gzip": "gzip", ".zst": "zstd", ".zstd": "zstd"}


def split_name(name: str) -> tuple[str, str, str]:
    """ "posts.2024.csv.gz" is "posts.2024", ".csv" and ".gz". Either suffix may be empty."""
    path = PurePath(name)
    packing = path.suffix if path.suffix.lower() in _COMPRESSIONS else ""
    path = PurePath(path.name.removesuffix(packing))
    suffix = path.suffix if path.suffix.lower() in _BY_SUFFIX else ""
    return path.name.removesuffix(suffix), suffix, packing


def format_of(name: str) -> Format | None:
    return _BY_SUFFIX.get(split_name(name)[1].lower())


def compression_of(name: str) -> str | None:
    return _COMPRESSIONS.get(split_name(name)[2].lower())
