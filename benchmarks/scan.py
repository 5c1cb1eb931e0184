"""`umbrage scan`: each format's rate against check_many, Dask against threads, and peak memory."""

from functools import partial

from benchmarks import texts, ways
from benchmarks.part import Setting, Tables, compare

FORMATS = ["csv", "tsv", "txt", "jsonl", "json", "parquet", "xlsx", "csv.gz", "jsonl.zst"]


def formats(setting: Setting) -> Tables:
    posts = texts.edos_posts(setting.data)
    each = {suffix: partial(ways.cli_scan, suffix=suffix) for suffix in FORMATS}
    samples = [posts[:size] for size in setting.sizes(600, 50)]
    rows = compare({"check_many": ways.python, **each}, samples)
    yield "EDOS posts read and written in each format, less start-up (target: 0.9)", rows


def cluster(setting: Setting) -> Tables:
    posts, two = texts.edos_posts(setting.data), ("--threads", 2)
    each = {
        "two threads": partial(ways.cli_scan, options=two),
        "two one-core workers": partial(ways.cli_scan, options=(*two, "--cluster", "local")),
    }
    rows = compare(each, [posts[:size] for size in setting.sizes(1000, 50)])
    yield "Dask on EDOS posts, less start-up (target: 0.8)", rows


def memory(setting: Setting) -> Tables:
    """The texts are short, so that a million take minutes."""
    openings = [" ".join(text.split()[:2]) for text in texts.reddit_comments(setting.data)]
    sample = texts.numbered(openings, setting.count(20_000, 100))
    library, rows = len(sample) / ways.python(sample).seconds, []
    for size in [setting.count(10_000), *setting.sizes(100_000)]:
        seconds, peak = ways.whole_scan(texts.numbered(openings, size))
        rows.append(
            {
                "Rows": size,
                "Seconds": seconds,
                "Of check_many": size / seconds / library,
                "Peak MB": peak,
            }
        )
    yield "A CSV of three-word texts, with start-up (target: under 400 MB)", rows
