"""Find where a table starts, in a grid of cells that may have a title above it."""

import re
from collections import Counter
from dataclasses import dataclass

from umbrage.tables import limits
from umbrage.tables.names import fold, is_common_name, is_text_name, unique_names
from umbrage.tables.rows import Context

Grid = list[list[str]]
_SEARCHED_ROWS = 30
_NUMBER_OR_DATE = re.compile(r"\s*[-+]?\d[\d\s.,:/TZ+-]*")
_ONE_WORD = re.compile(r"\s*(?:[^\W\d][\w.:-]*)?\s*")


@dataclass(frozen=True)
class Start:
    index: int
    """The table's first row in the grid, which is its header if it has one."""
    has_header: bool
    certain: bool = False
    """The header has a name that was expected."""

    @property
    def first_data(self) -> int:
        return self.index + self.has_header


def find_start(grid: Grid, context: Context) -> Start:
    filled = [index for index, cells in enumerate(grid) if _count_filled(cells)]
    if not filled:
        return Start(0, False)
    stated = context.hints.header
    named = [index for index in filled[:_SEARCHED_ROWS] if _names_text(grid[index], context)]
    if named and stated is not False:
        # A title or a line of export details may hold a name too, but is narrower than the header.
        index = max(named, key=lambda index: _count_filled(grid[index]))
        if _may_head(grid, index, filled):
            return Start(index, True, certain=True)
    counts = Counter(_count_filled(grid[index]) for index in filled)
    usual = max(counts, key=lambda count: (count > 1 and counts[count] > 1, counts[count], count))
    full = next(index for index in filled if _count_filled(grid[index]) >= usual)
    index = filled[0] if _count_filled(grid[filled[0]]) > 1 else full
    if _looks_like_header(grid[full], grid[full + 1 :]) and full in filled[:_SEARCHED_ROWS]:
        return Start(full, stated is not False)
    if _looks_like_header(grid[index], grid[index + 1 :]):
        return Start(index, stated is not False)
    # With no header to mark the start, a row in the table's own shape is data, however sparse.
    shaped = next(index for index in filled if len(grid[index]) >= len(grid[full]))
    return Start(shaped, bool(stated))


def read_header(grid: Grid, start: Start, context: Context, width: int) -> dict[str, str]:
    """The columns, at least `width` of them. Whatever was assumed goes into the notes."""
    if width > limits.COLUMNS:
        raise context.error(start.index + 1, f"there are over {limits.COLUMNS:,} columns.")
    if above := sum(map(bool, map(_count_filled, grid[: start.index]))):
        context.notes.append(f"Left out {above} title line{'s' * (above > 1)} above the table.")
    if start.has_header:
        headings = grid[start.index]
        return unique_names(headings + [""] * (width - len(headings)))
    if context.hints.header is None and any(map(_count_filled, grid)):
        context.notes.append("Found no header, so the first row is data. --header says otherwise.")
    names = ["text"] if width <= 1 else [f"column_{number + 1}" for number in range(width)]
    return unique_names(names)


def repeats_header(cells: list[str], header: dict[str, str]) -> bool:
    """As where exports were joined end to end. A lone cell may be a comment that says "text"."""
    return len(cells) > 1 and all(
        cell.strip("\ufeff ") == heading
        for cell, heading in zip(cells, header.values(), strict=False)
    )


def _count_filled(cells: list[str]) -> int:
    return sum(1 for cell in cells if cell and not cell.isspace())


def _names_text(cells: list[str], context: Context) -> bool:
    expected = {fold(name) for name in context.expected if not name.isdigit()}
    if any(fold(cell) in expected for cell in cells):
        return True
    if _count_filled(cells) == 1:
        return any(is_text_name(cell) and cell.strip()[-1] not in ".!?" for cell in cells)
    return any(map(is_text_name, cells)) and not _NUMBER_OR_DATE.fullmatch(cells[0])


def _may_head(grid: Grid, index: int, filled: list[int]) -> bool:
    """Whether a row with a known name is the header, and neither a title nor a comment."""
    below = [_count_filled(grid[later]) for later in filled if later > index]
    width = _count_filled(grid[index])
    if width == 1:
        after_gap = index - 1 not in filled and index in filled[:3]
        is_title = below and index + 1 not in filled and min(below) > 1
        return after_gap and not is_title
    # In a column of kinds, such as "post" and "comment", the name comes again among other cells.
    return not any(
        cell == heading and is_text_name(cell) and not set(grid[later]) <= set(grid[index])
        for later in filled[:_SEARCHED_ROWS]
        if later > index and fold(grid[later][0]) != fold(grid[index][0])
        for cell, heading in zip(grid[later], grid[index], strict=False)
    ) or any(map(is_common_name, grid[index]))


def _looks_like_header(cells: list[str], below: Grid) -> bool:
    if any(map(_NUMBER_OR_DATE.fullmatch, cells)):
        return False
    if _count_filled(cells) == 1:
        return any("_" in cell and _ONE_WORD.fullmatch(cell) for cell in cells)
    columns = [
        [row[at] for row in below if at < len(row) and row[at].strip()] for at in range(len(cells))
    ]
    pairs = [(cell, column) for cell, column in zip(cells, columns, strict=True) if cell.strip()]
    if any(column and all(map(_NUMBER_OR_DATE.fullmatch, column)) for _, column in pairs):
        return True
    if any(cell in column for cell, column in pairs):
        return False
    return any(map(is_common_name, cells)) or all(map(_ONE_WORD.fullmatch, cells))
