"""The three yes-or-no tasks of the few-labels benchmark, as tables of text, label and group."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from umbrage.data.labelled import read_labelled
from umbrage.data.splitting import duplicate_key

_CALL_ME_SEXIST_TEST_ROWS = 2500


@dataclass(frozen=True)
class Task:
    pool: pd.DataFrame
    """The rows that a user's few labels are drawn from. None has the text of a test row."""
    test: pd.DataFrame

    @classmethod
    def of(cls, pool: pd.DataFrame, test: pd.DataFrame) -> "Task":
        return cls(pool[~pool.text.map(duplicate_key).isin(test.text.map(duplicate_key))], test)


def draw(table: pd.DataFrame, rows: int, seed: int) -> pd.DataFrame:
    """Whole groups at random, so a larger draw holds every smaller one with the same seed."""
    groups = np.random.default_rng(seed).permutation(table.group.unique())
    order = table.group.map(dict(zip(groups, range(len(groups)), strict=True)))
    return table[order.rank(method="min") <= rows]


def call_me_sexist(data: Path) -> Task:
    """It has no official split. A rewrite stays with the tweet that it rewrites."""
    table = pd.read_csv(data / "call_me_sexist" / "sexism_data.csv")
    table = _table(table.text, table.sexist, table.of_id.where(table.of_id >= 0, table.id))
    test = draw(table, _CALL_ME_SEXIST_TEST_ROWS, seed=2021)
    return Task.of(table.drop(test.index), test)


def lt_edi(data: Path) -> Task:
    def read(split: str) -> pd.DataFrame:
        path = data / "ltedi2022" / f"eng_3_{split}.tsv"
        labelled = read_labelled(path, "category", negative="Non-anti-LGBT+ content")
        columns = labelled.tree.thresholded_columns
        texts = pd.Series([example.text.strip() for example in labelled.examples])
        return _table(texts, [example.targets[columns].any() for example in labelled.examples])

    return Task.of(read("train"), read("test"))


def unhealthy_comments(data: Path) -> Task:
    tables = (pd.read_csv(data / "unhealthy_comments" / f"{name}.csv") for name in ("val", "test"))
    return Task.of(*(_table(table.comment, table.condescending) for table in tables))


def _table(texts: pd.Series, labels: object, groups: pd.Series | None = None) -> pd.DataFrame:
    table = pd.DataFrame({"text": texts, "label": np.asarray(labels, dtype=int)})
    return table.assign(group=table.index if groups is None else groups).dropna()


TASKS: dict[str, Callable[[Path], Task]] = {
    "Call Me Sexist": call_me_sexist,
    "LT-EDI English": lt_edi,
    "Unhealthy Comments": unhealthy_comments,
}
