"""Find where a table starts, in a grid of cells that may have a title above it."""

import re
from dataclasses import dataclass
from statistics import multimode

from umbrage.tables import limits
from umbrage.tables.names import fold, is_common_name, is_text_name, unique_names
from umbrage.tables.rows import Context

Grid = list[list[str]]
_SEARCHED_ROWS = 30
_TITLE_ROWS = 6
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
    searched = filled[:_SEARCHED_ROWS]
    named = [
        index for index in searched if _names_text(grid[index], context) and _may_head(grid, index)
    ]
    if named and stated is not False:
        # A title or a line of export details may hold a name too, but holds fewer.
        index = max(named, key=lambda it: (_count_known(grid[it]), _count_filled(grid[it])))
        return Start(index, True, certain=True)
    counts = [_count_filled(grid[index]) for index in filled]
    usual = max(multimode(counts[len(counts) // 2 :]))
    wide = next((index for index in searched if _count_filled(grid[index]) >= usual), filled[0])
    # A header may have a blank, as above the row numbers that pandas writes.
    first = next(index for index in filled if _count_filled(grid[index]) >= min(usual, 2))
    for index in (wide, first):
        if _looks_like_header(grid[index], grid[index + 1 :]) and _may_head(grid, index):
            return Start(index, stated is not False)
    # With no header to mark the start, a row in the table's own shape is data, however sparse.
    shaped = next(index for index in filled if len(grid[index]) >= min(len(grid[wide]), usual))
    return Start(shaped, bool(stated))


def read_header(grid: Grid, start: Start, context: Context, width: int) -> dict[str, str]:
    """The columns, at least `width` of them. Whatever was assumed goes into the notes."""
    if width > limits.COLUMNS:
        raise context.error(start.index + 1, f"there are over {limits.COLUMNS:,} columns.")
    if above := sum(map(bool, map(_count_filled, grid[: start.index]))):
        context.notes.append(f"Left out {above} title line{'s' * (above > 1)} above the table.")
    if start.has_header:
        headings = grid[start.index]
        if context.hints.header is None and not (start.certain or _count_known(headings)):
            context.notes.append("Took the first row for a header. --no-header says otherwise.")
        return unique_names(headings + [""] * (width - len(headings)))
    if context.hints.header is None and any(map(_count_filled, grid)):
        context.notes.append("Found no header, so the first row is data. --header says otherwise.")
    names = ["text"] if width <= 1 else [f"column_{number + 1}" for number in range(width)]
    return unique_names(names)


def _count_filled(cells: list[str]) -> int:
    return sum(1 for cell in cells if cell and not cell.isspace())


def _names_text(cells: list[str], context: Context) -> bool:
    expected = {fold(name) for name in context.expected if not name.isdigit()}
    if any(fold(cell) in expected for cell in cells):
        return True
    named = any(is_text_name(cell) and cell.strip()[-1] not in ".!?" for cell in cells)
    return named and not _NUMBER_OR_DATE.fullmatch(cells[0])


def _count_known(cells: list[str]) -> int:
    return sum(is_text_name(cell) or is_common_name(cell) for cell in cells)


def _may_head(grid: Grid, index: int) -> bool:
    """Whether a row could be the header, and is neither a title nor a row of data."""
    cells, width = grid[index], _count_filled(grid[index])
    above = list(filter(_count_filled, grid[:index]))
    below = list(filter(_count_filled, grid[index + 1 :][:_SEARCHED_ROWS]))
    after_gap = index == 0 or not _count_filled(grid[index - 1])
    set_apart = (after_gap and len(above) <= _TITLE_ROWS) or all(
        row[0].startswith("#") for row in above
    )
    if width == 1:
        before_gap = not any(map(_count_filled, grid[index + 1 : index + 2]))
        is_title = before_gap and min(map(_count_filled, below), default=0) > 1
        return set_apart and not is_title
    if not set_apart and _count_known(cells) < 2 and max(map(_count_filled, above)) >= width:
        return False
    # In a column of kinds, such as "post" and "comment", the name comes again in other rows.
    kinds = [at for at, cell in enumerate(cells) if is_text_name(cell)]
    recurs = any(row != cells and row[at : at + 1] == [cells[at]] for row in below for at in kinds)
    return not recurs or any(map(is_common_name, cells))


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
