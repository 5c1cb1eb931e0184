"""Where a recipe's rows come from."""

from pathlib import Path
from typing import Literal

from pydantic import PositiveInt

from umbrage.schema import Strict

ReaderName = Literal[
    "call_me_sexist",
    "dont_patronize_me",
    "dont_patronize_me_test",
    "edos",
    "lines",
    "ltedi",
    "open",
    "open_texts",
    "table",
    "texts",
    "unhealthy_comments",
]


class Corpus(Strict):
    corpus: ReaderName
    """The reader."""
    path: Path
    """Below the data folder or, if it starts with `./`, beside the recipe."""
    name: str = ""
    """What a stage's `mix` calls it."""
    optional: bool = False
    """If the file is missing, train without it."""
    stand_in: "Corpus | None" = None
    """What to read with the same `name` and `rows` if the file is missing."""
    origin: str = ""
    """Where to get it, for a corpus that Umbrage does not know."""
    split: Literal["train", "dev", "test"] | None = None
    """For every row. By default: what the file says, or else train."""
    hold_out: tuple[Literal["dev", "test"], ...] = ()
    """Move an eighth of its training rows to each of these."""
    rows: PositiveInt | None = None
    """Take a sample of this size."""
    only_positive: bool = False
    """Leave out the rows that have no label."""
    map: dict[str, str] = {}
    """The corpus's words for labels, and the task's. "" is no label; "*" is any other word."""
    append: tuple[str, ...] = ()
    """Columns to add to the text."""
    text_column: str | None = None
    label_columns: tuple[str, ...] = ()
    """For `table`. By default, the columns that look like labels."""
    labels: dict[str, float] = {}
    """For `lines`: the labels of every line. Other top-level labels are 0."""
    unknown: tuple[str, ...] = ()
    """Labels that the corpus says nothing about."""

    @property
    def source(self) -> str:
        by_file = self.corpus in ("lines", "table", "texts")
        return self.name or (self.path.stem if by_file else self.corpus)
