"""Any table of texts, with labels or without."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pyarrow.parquet as parquet

from umbrage.data.corpora.records import Record, task_label, to_examples
from umbrage.data.examples import Example
from umbrage.data.labelled import read_labelled
from umbrage.data.labelled.words import listed
from umbrage.errors import UmbrageError
from umbrage.labels import LabelTree
from umbrage.recipe.corpus import Corpus
from umbrage.tables import open_table


def read_table(path: Path, corpus: Corpus, tree: LabelTree) -> list[Example]:
    fine = [word for word, label in corpus.map.items() if not label and word != "*"]
    file = read_labelled(
        path, corpus.label_columns, text_column=corpus.text_column, negative=fine, models=[tree]
    )
    if len(file.tree.thresholded) == len(tree.thresholded) == 1:
        only = {file.tree.thresholded[0]: tree.thresholded[0]}
        corpus = corpus.model_copy(update={"map": only | corpus.map})
    if strange := [
        word for word in file.tree.thresholded if task_label(word, corpus, tree) is None
    ]:
        raise UmbrageError(
            f"{path} has labels that the task lacks: {listed(strange)}.\n"
            f'In the corpus\'s `map`, give each "" or one of {listed(tree.thresholded)}.'
        )
    with open_table(path, expect=[file.text_column, *file.label_columns]) as table:
        extras = {name: table.column(name) for name in corpus.append}
        cells = {row.line: {name: each.text(row) for name, each in extras.items()} for row in table}
    records = (
        Record(str(line), row.text, _known_labels(row, file.tree), row.split, cells[line])
        for line, row in zip(file.rows, file.examples, strict=True)
    )
    return to_examples(records, corpus, tree)


def _known_labels(example: Example, tree: LabelTree) -> dict[str, float]:
    labels = zip(tree.names, example.targets.tolist(), strict=True)
    return {name: value for name, value in labels if name != tree.negative and not np.isnan(value)}


def read_texts(path: Path, corpus: Corpus) -> Iterator[Record]:
    with open_table(path, expect=[corpus.text_column]) as table:
        column = table.text_column(corpus.text_column)
        for row in table:
            if text := column.text(row).strip():
                yield Record(str(row.line), text, {}, "unlabelled")


def read_open_texts(path: Path, _: Corpus) -> Iterator[Record]:
    """The texts of the open corpora's train split, without EDOS's and without any label."""
    wanted = [("split", "=", "train"), ("source", "!=", "edos")]
    texts = parquet.read_table(path, columns=["text"], filters=wanted)["text"].to_pylist()
    return (Record(str(number), text, {}, "unlabelled") for number, text in enumerate(texts, 1))
