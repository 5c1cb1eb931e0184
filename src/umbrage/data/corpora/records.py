"""From a corpus's own labels to the targets of a task."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cache

import numpy as np

from umbrage.data.examples import Example, Split
from umbrage.data.labelled.words import fold, listed, meaning
from umbrage.errors import UmbrageError
from umbrage.labels import ROOT, LabelTree, Scores
from umbrage.recipe.corpus import Corpus


@dataclass(frozen=True)
class Record:
    id: str
    text: str
    labels: Mapping[str, float]
    """All that the corpus says of the row, in its own words: 1 for yes and 0 for no."""
    split: Split = "train"
    columns: Mapping[str, str] = field(default_factory=dict)
    """What `append` can add to the text."""


def task_label(word: str, corpus: Corpus, tree: LabelTree) -> str | None:
    """By the corpus's map, else by the label's path or its last step. "" is no label."""
    mapped = {fold(key): label for key, label in corpus.map.items()}
    if fold(word) in mapped:
        return mapped[fold(word)]
    for name in tree.names:
        if meaning(word) in (meaning(name), meaning(name.rpartition("/")[2])):
            return name
    return mapped.get("*")


def to_examples(records: Iterable[Record], corpus: Corpus, tree: LabelTree) -> list[Example]:
    """Rows that fit no class of an exclusive task, such as harmless posts, are left out."""

    @cache
    def targets_of(labels: tuple[tuple[str, float], ...]) -> Scores:
        targets = np.full(len(tree.names), np.nan, dtype=np.float32)
        for word, value in labels:
            if name := task_label(word, corpus, tree):
                column = tree.names.index(name)
                targets[column] = np.fmax(targets[column], value)
        _complete(targets, tree)
        targets[tree.columns(corpus.unknown)] = np.nan
        return targets

    examples = []
    words: dict[str, float] = {}
    top_level = tree.columns(tree.top_level)
    for record in records:
        words |= record.labels
        targets = targets_of(tuple(record.labels.items()))
        classless = ROOT in tree.exclusive and not np.nansum(targets[top_level])
        if not (record.labels and (classless or np.isnan(targets).all())):
            text = " ".join([record.text, *_appended(record, corpus)]).strip()
            examples.append(Example(text, targets, record.split, corpus.source, id=record.id))
    if words and not examples:
        raise UmbrageError(
            f"No row of {corpus.path} has a label of the task (it has {listed(words)}).\n"
            "Say which is which with the corpus's `map`."
        )
    return examples


def _appended(record: Record, corpus: Corpus) -> list[str]:
    if missing := [name for name in corpus.append if name not in record.columns]:
        raise UmbrageError(
            f"{corpus.path} has no {listed(missing)} to append to its texts.\n"
            "Change the corpus's `append`."
        )
    return [record.columns[name] for name in corpus.append]


def _complete(targets: Scores, tree: LabelTree) -> None:
    """Fill in what follows: parents from their children, and children from a parent's no."""
    links = [
        (column, tree.names.index(tree.parent(name)))
        for column, name in enumerate(tree.names)
        if tree.parent(name) != ROOT
    ]
    for child, parent in reversed(links):
        siblings = tree.columns(tree.children(tree.names[parent]))
        if targets[child] > 0 or (child in siblings and not targets[siblings].any()):
            targets[parent] = np.fmax(targets[parent], targets[child])
    for parent_name in tree.exclusive:
        rivals = tree.columns(tree.children(parent_name))
        if (targets[rivals] == 1).any():
            targets[rivals] = np.nan_to_num(targets[rivals])
    if tree.negative and not np.isnan(targets[tree.thresholded_columns]).all():
        targets[tree.thresholded_columns] = np.nan_to_num(targets[tree.thresholded_columns])
        targets[tree.names.index(tree.negative)] = 1 - targets[tree.thresholded_columns].sum()
    for child, parent in links:
        if targets[parent] == 0:
            targets[child] = 0
