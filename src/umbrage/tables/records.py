"""Split lines into cells. Unlike a strict CSV parser, a stray quote never swallows later rows."""

import re
from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from umbrage.tables import limits

_QUOTED = r'(?:[^"]++|"")*+'
_STILL_QUOTED = re.compile(_QUOTED)
_OPENING = re.compile(r' *"')


@dataclass(slots=True)
class Record:
    line: int
    cells: list[str]
    """Empty for a blank line."""
    text: str
    damage: str | None = None
    doubtful: bool = False
    """It is valid as one row, but each of its lines could be a row too."""


class Splitter:
    """Reads RFC 4180. Where a row breaks those rules, its quotes are taken as text."""

    def __init__(self, lines: Iterable[str], separator: str | None, width: int = 0) -> None:
        """With no `separator` there is one column. `width`, if known, settles doubtful rows."""
        self._lines = iter(lines)
        self._returned: deque[str] = deque()
        self._separator = separator
        self._width = width
        between = re.escape(separator) if separator else "(?!)"
        self._closing = re.compile(rf'({_QUOTED})" *(?={between}|[\r\n]*\Z)')
        self._plain = re.compile(rf"[^{between if separator else ''}\r\n]*")

    def __iter__(self) -> Iterator[Record]:
        number = 1
        while (line := self._next_line()) is not None:
            lines = [line]
            record = self._read(number, lines)
            number += len(lines)
            yield record

    def _next_line(self) -> str | None:
        return self._returned.popleft() if self._returned else next(self._lines, None)

    def _read(self, number: int, lines: list[str]) -> Record:
        """`lines` starts as the record's first line, and ends as all that it used."""
        line = lines[0]
        if '"' not in line:
            return Record(number, self._split_plainly(line), line)
        cells = self._split_quoted(lines)
        if len(lines) == 1:
            return Record(number, cells or self._split_stray(line), line)
        endless = sum(map(len, lines)) > limits.LINE_CHARACTERS
        rows = self._as_rows(lines[:3] if endless else lines)
        if cells and not (rows and self._are_rows(rows)):
            # A line of a letter may have one comma, but a space follows it.
            doubtful = any(len(row) > 2 or row[1][:1] != " " for row in rows[1:])
            return Record(number, cells, "".join(lines), doubtful=doubtful)
        self._returned.extendleft(reversed(lines[1:]))
        del lines[1:]
        record = Record(number, self._split_stray(line), line)
        if endless and not rows:
            record.damage = f"a quoted cell runs past {limits.LINE_CHARACTERS:,} characters"
        return record

    def _split_plainly(self, line: str) -> list[str]:
        line = line.rstrip("\r\n")
        if self._separator and self._separator in line:
            return line.split(self._separator)
        return [line] if line and not (self._separator and line.isspace()) else []

    def _split_quoted(self, lines: list[str]) -> list[str] | None:
        """None where a quoted cell does not end as one should."""
        cells: list[str] = []
        line, at = lines[0], 0
        room = limits.LINE_CHARACTERS - len(line)
        while True:
            if opening := _OPENING.match(line, at):
                at, parts = opening.end(), []
                while _STILL_QUOTED.fullmatch(line, at):
                    parts.append(line[at:])
                    if room < 0 or (following := self._next_line()) is None:
                        return None
                    line, at, room = following, 0, room - len(following)
                    lines.append(line)
                if not (cell := self._closing.match(line, at)):
                    return None
                cells.append("".join([*parts, cell[1]]).replace('""', '"'))
            elif cell := self._plain.match(line, at):
                cells.append(cell[0])
            if not (cell and self._separator and line.startswith(self._separator, cell.end())):
                return cells
            at = cell.end() + 1

    def _split_stray(self, line: str) -> list[str]:
        """Cells that are properly quoted are unquoted. The others keep every character."""
        line = line.rstrip("\r\n")
        cells, at, stray = [], 0, None
        while at <= len(line):
            opening = _OPENING.match(line, at)
            if cell := opening and self._closing.match(line, opening.end()):
                cells.append(cell[1].replace('""', '"'))
            elif cell := self._plain.match(line, at):
                stray = len(cells) if opening and stray is None else stray
                cells.append(cell[0])
            at = (cell.end() if cell else at) + 1
        # The cell with the stray quote is the one whose separators went unprotected.
        if stray is not None and self._separator and 0 < self._width < len(cells):
            end = stray + len(cells) - self._width + 1
            cells[stray:end] = [self._separator.join(cells[stray:end])]
        return cells

    def _as_rows(self, lines: list[str]) -> list[list[str]]:
        """The lines as rows of their own, if every one has the table's width."""
        if not self._separator or self._width < 2:
            return []
        if any(line.count(self._separator) != self._width - 1 for line in lines):
            return []
        return list(map(self._split_plainly, lines))

    def _are_rows(self, rows: list[list[str]]) -> bool:
        """Two stray quotes can pair up. Tabs or running numbers give that away."""
        numbers = [int(row[0]) for row in rows if row[0].isdecimal() and len(row[0]) < 20]
        running = numbers and numbers == list(range(numbers[0], numbers[0] + len(rows)))
        return self._separator == "\t" or bool(running)
