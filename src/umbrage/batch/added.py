"""The columns that a scan adds to each row."""

from itertools import zip_longest
from typing import Any

from umbrage.batch.outcomes import Outcome, Question
from umbrage.tables.delimited import OWN_PREFIX
from umbrage.tables.shape import Shape

_FIELDS = ("flagged", "labels", "status", "policy", "words", "source")
_FLAGGED, _LABELS, _STATUS, _POLICY, _WORDS, _SOURCE = (OWN_PREFIX + name for name in _FIELDS)


class AddedColumns:
    def __init__(self, question: Question, policy: bool, source: bool, lists: bool) -> None:
        """Where the format has no `lists`, their items are joined with semicolons."""
        self._lists = lists
        self._scores = [
            f"{OWN_PREFIX}{label}{'_score' * (label in _FIELDS)}" for label in question.labels
        ]
        optional = {_POLICY: policy, _WORDS: question.explain, _SOURCE: source}
        self._optional = [name for name, wanted in optional.items() if wanted]
        self._names = [_FLAGGED, _LABELS, _STATUS, *self._scores, *self._optional]
        # An earlier scan's reasons would not fit this scan's verdicts.
        self._replaced = frozenset({*self._names, _POLICY, _WORDS})
        self.has_replaced = False

    def extend(self, shape: Shape) -> None:
        for name in self._replaced:
            shape.header.pop(name, None)
            shape.schema.pop(name, None)
        shape.header |= {name: name for name in self._names}
        shape.types |= {_FLAGGED: bool, **dict.fromkeys(self._scores, float)}

    def add(self, cells: dict[str, Any], outcome: Outcome, source: str) -> dict[str, Any]:
        if not self._replaced.isdisjoint(cells):
            self.has_replaced = True
            cells = {name: cell for name, cell in cells.items() if name not in self._replaced}
        cells[_FLAGGED] = outcome.flagged
        cells[_LABELS] = self._listed(outcome.labels)
        cells[_STATUS] = outcome.status
        cells.update(zip_longest(self._scores, outcome.scores))
        if self._optional:
            words = self._listed(outcome.words or [])
            optional = {_POLICY: outcome.policy, _WORDS: words, _SOURCE: source}
            cells.update((name, optional[name]) for name in self._optional)
        return cells

    def _listed(self, items: list[str]) -> list[str] | str:
        return items if self._lists else ";".join(items)
