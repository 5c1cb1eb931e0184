"""One input file, as texts to score and the rows that they belong to."""

from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from umbrage.batch.outcomes import Assess, Outcome
from umbrage.batch.settings import Settings
from umbrage.detect import MAX_TEXT_CHARACTERS
from umbrage.errors import UmbrageError
from umbrage.tables import Row, Table, open_table
from umbrage.tables.columns import MISSING

_DAMAGED = Outcome(None, [], "damaged", [])
_NO_TEXT_FIELD = Outcome(None, [], "empty", [])
_HEADER_AGAIN = Outcome(False, [], "empty", [])
# All that Excel saves of a comment that it took for a formula.
_LOST_TEXT = "#NAME?"


class DamagedRowError(UmbrageError):
    pass


class Scored(NamedTuple):
    row: Row
    text: str
    outcome: Outcome


class Input:
    def __init__(self, table: Table, settings: Settings) -> None:
        self.table = table
        self.text = table.text_column(settings.text_column)
        self.groups = [table.column(name) for name in settings.group_by]
        self._keep_going = settings.keep_going
        self._first: dict[str, str] = {}

    def scored(self, assess: Assess) -> Iterator[Scored]:
        """Every row, in order. Reading runs ahead of scoring by a bounded number of rows."""
        waiting: deque[tuple[Row, str, Outcome | None]] = deque()

        def texts() -> Iterator[str]:
            for row in self.table.every_row():
                text = self.text.text(row)
                settled = self._settle(row, text)
                waiting.append((row, text, settled))
                yield "" if settled else text

        for outcome in assess(texts()):
            row, text, settled = waiting.popleft()
            yield Scored(row, text, settled or outcome)
        self.table.notes.extend(self._first.values())

    def _settle(self, row: Row, text: str) -> Outcome | None:
        """The outcome of a row that is not for the model to judge."""
        value = self.text.value(row, MISSING)
        damage = row.damage
        if len(text) > MAX_TEXT_CHARACTERS:
            damage = (
                f"its text has {len(text):,} characters, and the limit is {MAX_TEXT_CHARACTERS:,}"
            )
        elif isinstance(value, dict):
            damage = f"'{self.text.name}' holds an object, not a text"
        if damage and not self._keep_going:
            raise DamagedRowError(
                f"{self.table.place(row)}: {damage}.\n"
                "Mend that row, or add --keep-going to mark such rows and go on."
            )
        if damage:
            self._first.setdefault(
                "damaged", f"The first damaged row is line {row.line}: {damage}."
            )
            return _DAMAGED
        if row.filler:
            return _HEADER_AGAIN if text.strip() else None
        if value is MISSING:
            note = (
                f"Rows with no '{self.text.name}' were not checked. The first is line {row.line}."
            )
            self._first.setdefault("missing", note)
            return _NO_TEXT_FIELD
        if text == _LOST_TEXT:
            note = f"A spreadsheet replaced some texts with {text}. The first is line {row.line}."
            self._first.setdefault("lost", note)
            return _NO_TEXT_FIELD
        return None


@contextmanager
def open_input(location: str, settings: Settings) -> Iterator[Input]:
    with open_table(location, expect=[settings.text_column], hints=settings.hints) as table:
        yield Input(table, settings)
