"""Distinct texts of each kind, from the corpora."""

from collections.abc import Iterable
from itertools import cycle, islice
from pathlib import Path

import pandas as pd

from benchmarks import common
from umbrage.tables import open_table

_ESSAY_WORDS = 2000
_CHAT_CHARACTERS = 40


def edos_posts(data: Path) -> list[str]:
    return [text for split in ("test", "dev", "train") for text in common.edos(data, split).text]


def chat_lines(data: Path) -> list[str]:
    """ConvAbuse, which is small, then the shortest Reddit comments."""
    short = (text for text in reddit_comments(data) if len(text) <= _CHAT_CHARACTERS)
    return _distinct([*_from_source(data, "convabuse"), *short])


def reddit_comments(data: Path) -> list[str]:
    return _from_source(data, "goemotions")


def forum_posts(data: Path) -> list[str]:
    return _from_source(data, "jigsaw")


def with_emoji(data: Path) -> list[str]:
    return _from_source(data, "hatemoji")


def essays(data: Path) -> list[str]:
    """A newspaper's comments, end to end."""
    words = " ".join(pd.read_csv(data / "unhealthy_comments" / "test.csv").comment).split()
    starts = range(0, len(words) - _ESSAY_WORDS, _ESSAY_WORDS)
    return [" ".join(words[start : start + _ESSAY_WORDS]) for start in starts]


def tamil(data: Path) -> list[str]:
    with open_table(data / "ltedi2022" / "tam_3_train.tsv", expect=("text",)) as table:
        return _distinct(map(table.text_column("text").text, table))


def numbered(texts: list[str], count: int) -> list[str]:
    """Any number of texts, kept distinct so that no cache helps."""
    return [f"{text} {number}" for number, text in enumerate(islice(cycle(texts), count))]


def _from_source(data: Path, source: str) -> list[str]:
    """The dev rows come first, since the bundled model was trained on the others."""
    tables = (common.open_corpora(data, split) for split in ("dev", "train"))
    return _distinct(text for table in tables for text in table.text[table.source == source])


def _distinct(texts: Iterable[str]) -> list[str]:
    """On one line each, so that every interface reads the same."""
    return list(dict.fromkeys(filter(None, (" ".join(text.split()) for text in texts))))
