"""Work out a delimited file's separator from its first lines."""

from dataclasses import dataclass

from umbrage.tables.header import Grid, Start, find_start
from umbrage.tables.names import is_common_name
from umbrage.tables.records import Splitter
from umbrage.tables.rows import Context

_SEPARATORS = ("\t", ",", ";", "|")
_LEAST_AGREEMENT = 0.6


@dataclass(frozen=True)
class Layout:
    separator: str | None
    grid: Grid
    start: Start
    lines_above: int
    """The lines before the first row of data."""

    @property
    def width(self) -> int:
        if self.start.has_header:
            return len(self.grid[self.start.index])
        widths = [len(cells) for cells in self.grid[self.start.index :] if cells]
        return max(widths, key=widths.count, default=1)


def find_layout(lines: list[str], context: Context, separator: str | None = None) -> Layout:
    if separator:
        return _layout(lines, separator, context)
    whole_lines = _layout(lines, None, context)
    tables = [
        layout
        for candidate in _SEPARATORS
        if any(candidate in line for line in lines)
        and (layout := _layout(lines, candidate, context)).width > 1
    ]
    if certain := [layout for layout in tables if layout.start.certain and _is_tidy(layout)]:
        return max(certain, key=_agreement)
    likely = [layout for layout in tables if _agreement(layout) >= _LEAST_AGREEMENT]
    if whole_lines.start.certain:
        # The name is a title only if a gap and a header follow it.
        gap = whole_lines.start.index + 1
        likely = [each for each in likely if each.start.has_header and each.start.index > gap]
    return max(likely, key=_agreement, default=whole_lines)


def _layout(lines: list[str], separator: str | None, context: Context) -> Layout:
    records = list(Splitter(lines, separator))
    grid = [record.cells for record in records]
    start = find_start(grid, context)
    first_lines = [record.line for record in records] + [len(lines) + 1]
    return Layout(separator, grid, start, first_lines[start.first_data] - 1)


def _is_tidy(layout: Layout) -> bool:
    """A known name may also be a word of a sentence, as in "thanks, comment"."""
    header = layout.grid[layout.start.index]
    in_prose = layout.start.index > 0 and _is_prose(header, layout)
    return not in_prose or any(map(is_common_name, header))


def _agreement(layout: Layout) -> float:
    """The share of rows that have the table's shape. Lines above it count against it."""
    rows = [cells for cells in layout.grid[layout.start.index :] if cells]
    width = layout.width
    titles = sum(map(bool, layout.grid[: layout.start.index]))
    if layout.separator == "\t":
        # Sentences seldom hold tabs, so two rows are enough to show that a table has begun.
        titles *= len(rows) - layout.start.has_header < 2
        return sum(len(cells) >= width for cells in rows) / max(len(rows) + titles, 1)
    spaced = _is_spaced_table(rows, layout.start.has_header)
    fitting = sum(
        len(cells) == width and (spaced or not _is_prose(cells, layout)) for cells in rows
    )
    return fitting / max(len(rows) + titles, 1)


def _is_spaced_table(rows: Grid, has_header: bool) -> bool:
    """Whether rows are a table even if a space follows each separator, as in sentences."""
    if has_header and any(map(is_common_name, rows[0])):
        return True
    if len(rows) < 2 + has_header or any(len(cells) != len(rows[0]) for cells in rows):
        return False
    numbered = all(cells[0].isdecimal() for cells in rows[has_header:])
    return numbered or (has_header and len(rows[0]) > 2)


def _is_prose(cells: list[str], layout: Layout) -> bool:
    """In a sentence, a space follows each comma."""
    return layout.separator != "\t" and all(cell.startswith(" ") for cell in cells[1:])
