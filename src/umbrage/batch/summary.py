"""The counts of a scan: by label, by status, and by any column."""

import heapq
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from umbrage.batch.outcomes import Outcome
from umbrage.batch.reading import Scored
from umbrage.labels import LabelTree
from umbrage.tables.delimited import OWN_PREFIX

_WORST_KEPT = 50
_BINS = 20


@dataclass
class Totals:
    """For each value of one column."""

    rows: Counter[str] = field(default_factory=Counter)
    flagged: Counter[str] = field(default_factory=Counter)
    unchecked: Counter[str] = field(default_factory=Counter)
    labels: Counter[tuple[str, str]] = field(default_factory=Counter)

    def add(self, value: str, outcome: Outcome) -> None:
        self.rows[value] += 1
        if outcome.flagged is not False:
            (self.flagged if outcome.flagged else self.unchecked)[value] += 1
        for label in outcome.labels:
            self.labels[value, label] += 1

    def ranked(self, count: int | None = None) -> list[str]:
        """The values with the most flagged rows first."""
        return heapq.nlargest(
            count or len(self.rows), self.rows, key=lambda it: (self.flagged[it], self.rows[it])
        )


@dataclass(frozen=True, order=True)
class Comment:
    severity: float
    earliness: int
    file: str = field(compare=False)
    line: int = field(compare=False)
    text: str = field(compare=False)
    outcome: Outcome = field(compare=False)
    groups: list[str] = field(compare=False)


class Summary:
    def __init__(self, tree: LabelTree, scored: tuple[str, ...], groups: list[str]) -> None:
        self.tree = tree
        self.rows = 0
        self.flagged = 0
        self.clean = 0
        self.unchecked = 0
        self.statuses: Counter[str] = Counter()
        self.labels: Counter[str] = Counter()
        self.totals = {column: Totals() for column in groups}
        self.histogram = [0] * _BINS
        """Of each checked row's highest score."""
        self.inputs: list[str] = []
        self.outputs: list[Path] = []
        self.notes: list[str] = []
        self._worst: list[Comment] = []
        self._flagging = [scored.index(it) for it in tree.thresholded if it not in tree.unflagged]

    def highest_score(self, outcome: Outcome) -> float:
        """Among the labels that can flag a row."""
        return max((outcome.scores[at] for at in self._flagging if outcome.scores), default=0.0)

    def severity(self, outcome: Outcome) -> float:
        """Flagged rows rank above unchecked ones, and those above the rest."""
        return {True: 4, None: 2, False: 0}[outcome.flagged] + self.highest_score(outcome)

    def add(self, scored: Scored, file: str, groups: list[str]) -> None:
        row, text, outcome = scored
        self.rows += 1
        self.flagged += bool(outcome.flagged)
        self.unchecked += outcome.flagged is None
        self.statuses[outcome.status] += 1
        for totals, value in zip(self.totals.values(), groups, strict=True):
            totals.add(value, outcome)
        if outcome.status == "ok":
            self.clean += not outcome.flagged
            self.histogram[min(int(self.highest_score(outcome) * _BINS), _BINS - 1)] += 1
        if outcome.labels:
            self.labels.update(outcome.labels)
        if outcome.flagged:
            rank = self.severity(outcome), -self.rows
            comment = Comment(*rank, file, row.line, text, outcome, groups)
            keep = heapq.heappush if len(self._worst) < _WORST_KEPT else heapq.heappushpop
            keep(self._worst, comment)

    def worst(self) -> list[Comment]:
        return sorted(self._worst, reverse=True)

    def by_label(self) -> list[tuple[str, int]]:
        """Every top-level label, commonest first, and a policy's own if it was given."""
        names = dict.fromkeys(
            [*self.tree.thresholded, *(it for it in self.labels if "/" not in it)]
        )
        return sorted(((name, self.labels[name]) for name in names), key=lambda pair: -pair[1])

    def by_sub_label(self) -> list[tuple[str, int]]:
        return [(name, count) for name, count in self.labels.most_common() if "/" in name]

    def totals_columns(self) -> list[str]:
        labels = (f"{OWN_PREFIX}{label}" for label in self.tree.thresholded)
        return ["column", "value", "rows", "flagged", "not_checked", *labels]

    def totals_table(self) -> Iterator[dict[str, Any]]:
        names = self.totals_columns()
        for column, totals in self.totals.items():
            for value in totals.ranked():
                counts = [totals.rows[value], totals.flagged[value], totals.unchecked[value]]
                counts += [totals.labels[value, label] for label in self.tree.thresholded]
                yield dict(zip(names, [column, value, *counts], strict=True))
