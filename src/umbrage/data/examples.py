"""The one form that labelled data takes."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from umbrage.labels import LabelTree, Scores

Split = Literal["train", "dev", "test", "unlabelled"]


@dataclass(frozen=True, slots=True)
class Example:
    text: str
    targets: Scores
    """The chance that each label of the tree holds; NaN where it is not labelled."""
    split: Split = "train"
    source: str = ""
    marked: frozenset[int] | None = None
    """The indices of the characters that make the text abusive, where they are known."""
    id: str = ""
    """The corpus's name for the row."""


def in_split(examples: Iterable[Example], split: Split) -> list[Example]:
    return [example for example in examples if example.split == split]


def stack_targets(examples: Sequence[Example]) -> Scores:
    return np.stack([example.targets for example in examples])


def strongest_target(example: Example, tree: LabelTree) -> float:
    """How abusive the example is known to be."""
    return float(np.fmax.reduce(example.targets[tree.thresholded_columns], initial=0))
