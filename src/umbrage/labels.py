"""The label tree: binary, multi-class, multi-label and hierarchical tasks in one form."""

from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import NDArray
from pydantic import Field, model_validator

from umbrage.schema import Strict

Scores = NDArray[np.float32]
ROOT = ""


class LabelTree(Strict):
    """Labels as `parent/child` paths. Arrays of scores have one column for each, in this order."""

    names: tuple[str, ...] = Field(min_length=1)
    exclusive: tuple[str, ...] = ()
    """Parents with exactly one true child, whose scores sum to the parent's. "" is the root."""
    requires: dict[str, str] = {}
    """Top-level labels that are a kind of another one, and never score above it."""
    negative: str | None = None
    """Under an exclusive root, the class that means "fine"."""
    unflagged: tuple[str, ...] = ()
    """Labels that are reported, but do not flag a text."""
    definitions: dict[str, str] = {}

    @model_validator(mode="after")
    def _check_references(self) -> Self:
        if len(set(self.names)) < len(self.names):
            raise ValueError("a label is listed twice")
        mentioned = {*self.exclusive, *self.requires, *self.unflagged, *self.definitions}
        if unknown := (mentioned | {self.negative or ROOT}) - {*self.names, ROOT}:
            raise ValueError(f"not among the names: {', '.join(sorted(unknown))}")
        for position, name in enumerate(self.names):
            if self.parent(name) not in (ROOT, *self.names[:position]):
                raise ValueError(f"'{self.parent(name)}' must be listed before '{name}'")
        return self

    def parent(self, name: str) -> str:
        """The label that must hold for this one to hold, or ROOT."""
        return self.requires.get(name) or name.rpartition("/")[0]

    def lineage(self, name: str) -> list[str]:
        """The label and all that it implies, outermost first."""
        return [*self.lineage(self.parent(name)), name] if name != ROOT else []

    def children(self, parent: str) -> list[str]:
        """The labels one path step below `parent`."""
        return [name for name in self.names if name.rpartition("/")[0] == parent]

    def leaves(self, parent: str) -> list[str]:
        """The full paths that lie below `parent`."""
        below = (name for name in self.names if name.startswith(f"{parent}/"))
        return [name for name in below if not self.children(name)]

    def is_exclusive(self, name: str) -> bool:
        """Whether the label competes with its siblings."""
        return name.rpartition("/")[0] in self.exclusive

    def columns(self, names: list[str] | tuple[str, ...]) -> list[int]:
        return [self.names.index(name) for name in names]

    @cached_property
    def top_level(self) -> tuple[str, ...]:
        return tuple(self.children(ROOT))

    @cached_property
    def thresholded(self) -> tuple[str, ...]:
        """The labels that a threshold decides."""
        return tuple(name for name in self.top_level if name != self.negative)

    @cached_property
    def thresholded_columns(self) -> list[int]:
        return self.columns(self.thresholded)

    @cached_property
    def top_columns(self) -> list[int]:
        """For each label, the column of the top-level label that its path starts with."""
        return self.columns([name.partition("/")[0] for name in self.names])

    def rivalry(self) -> Scores:
        """[i, j] is 1 where i is in j's softmax: j itself, and its exclusive siblings."""
        matrix = np.eye(len(self.names), dtype=np.float32)
        for parent in self.exclusive:
            siblings = self.columns(self.children(parent))
            matrix[np.ix_(siblings, siblings)] = 1
        return matrix

    def independence(self) -> Scores:
        """1 for each label that is a yes or no of its own."""
        return np.array([not self.is_exclusive(name) for name in self.names], dtype=np.float32)

    def ancestry(self) -> Scores:
        """[i, j] is 1 where i is in j's lineage."""
        matrix = np.zeros((len(self.names), len(self.names)), dtype=np.float32)
        for column, name in enumerate(self.names):
            matrix[self.columns(self.lineage(name)), column] = 1
        return matrix
