"""A text file in which every line has the same labels."""

from pathlib import Path

import numpy as np

from umbrage.data.examples import Example
from umbrage.labels import LabelTree
from umbrage.recipe.corpus import Corpus

_DEV_EVERY = 12


def read_lines(path: Path, corpus: Corpus, tree: LabelTree) -> list[Example]:
    targets = np.zeros(len(tree.names), dtype=np.float32)
    targets[tree.columns(corpus.unknown)] = np.nan
    for label, value in corpus.labels.items():
        targets[tree.columns(tree.lineage(label))] = value
    lines = filter(None, map(str.strip, path.read_text("utf-8-sig").splitlines()))
    return [
        Example(line, targets, "train" if number % _DEV_EVERY else "dev", path.stem)
        for number, line in enumerate(lines, 1)
    ]
