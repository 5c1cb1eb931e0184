"""Read CSV, TSV and plain text."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice

from umbrage.tables.formulas import unescape_formula
from umbrage.tables.header import read_header
from umbrage.tables.layout import Layout, find_layout
from umbrage.tables.lines import mark_undecoded
from umbrage.tables.names import is_text_name, unique_names
from umbrage.tables.records import Record, Splitter
from umbrage.tables.rows import Contents, Context, Format, Row, look_ahead

OWN_PREFIX = "umbrage_"
_SEPARATOR_LINE = re.compile(r'"?sep=(.)"?[,;\s]*', re.IGNORECASE)


def read_delimited(lines: Iterator[str], context: Context, form: Format | None) -> Contents:
    """`form` is what the file's name says, if it says anything."""
    if context.hints.format == "txt":
        return _read_lines(lines, context)
    head, lines = look_ahead(lines, len)
    separator = context.hints.separator
    if head and (stated := _SEPARATOR_LINE.fullmatch(head[0])):
        separator, head = separator or stated[1], ["\n", *head[1:]]
    layout = find_layout(head, context, separator)
    if form not in ("csv", "tsv") and not _is_table(layout, context, form):
        return _read_lines(lines, context)
    header = read_header(layout.grid, layout.start, context, layout.width)
    escaped = any(name.startswith(OWN_PREFIX) for name in header)
    if escaped:
        header = unique_names(list(map(unescape_formula, header.values())))
    data = islice(lines, layout.lines_above, None)
    rows = _Rows(header, layout, context).read(Splitter(data, layout.separator, len(header)))
    if escaped:
        rows = map(_unescape, rows)
    by_tabs = layout.separator == "\t" or (layout.separator is None and form == "tsv")
    return Contents("tsv" if by_tabs else "csv", rows, header, layout.separator)


def _is_table(layout: Layout, context: Context, form: Format | None) -> bool:
    """Excel's "Unicode Text" is a table in a .txt file. A pipe may carry either."""
    if context.hints.separator or context.hints.header:
        return True
    if form == "txt":
        return layout.start.certain and layout.separator is not None and layout.start.index == 0
    return layout.start.certain or layout.separator is not None


def _read_lines(lines: Iterable[str], context: Context) -> Contents:
    rows = (
        mark_undecoded(
            Row(number, {"text": line.rstrip("\r\n")}, filler=line.isspace()), line, context
        )
        for number, line in enumerate(lines, 1)
    )
    return Contents("txt", rows, {"text": "text"})


def _unescape(row: Row) -> Row:
    row.cells = {name: unescape_formula(cell) for name, cell in row.cells.items()}
    return row


class _Rows:
    """Fit each record to the header."""

    def __init__(self, header: dict[str, str], layout: Layout, context: Context) -> None:
        self._header = header
        self._layout = layout
        self._context = context
        headings = list(header.values())
        self._first_heading = headings[0] if layout.start.has_header else None
        last = next(filter(None, reversed(headings)), "")
        self._ends_in_text = is_text_name(last) or last in context.expected[:1]
        self._text_places = [
            at
            for at, heading in enumerate(headings[:-1])
            if is_text_name(heading) or heading in context.expected[:1]
        ]
        self._above: list[str] = []

    def read(self, records: Iterable[Record]) -> Iterator[Row]:
        blank, doubtful = 0, 0
        for record in records:
            record.line += self._layout.lines_above
            # In a single column, a blank line is how an empty cell is saved.
            if not record.cells and len(self._header) > 1:
                blank += 1
                continue
            if record.doubtful and not doubtful:
                doubtful = record.line
            yield mark_undecoded(self._fit(record), record.text, self._context)
        if blank:
            self._context.notes.append(f"Left out {blank:,} blank line{'s' * (blank > 1)}.")
        if doubtful:
            self._context.notes.append(
                f"The quotes that open on line {doubtful} make one row of several lines. "
                "If they are stray quotes, remove them."
            )

    def _fit(self, record: Record) -> Row:
        cells, damage, width = record.cells or [""], record.damage, len(self._header)
        count = len(cells)
        while len(cells) > width and not cells[-1].strip():
            cells.pop()
        if count < width and self._continues_above(cells):
            damage = "it seems to be the rest of the line above, whose text needs quotes around it"
        self._above = cells
        if count > width and not self._is_whole(cells):
            damage = f"it has {count} cells, and the table has {width} columns"
        if len(cells) > width:
            cells[width - 1 :] = [(self._layout.separator or "").join(cells[width - 1 :])]
        first = cells[0].strip("\ufeff ")
        filler = (not first and not "".join(cells).strip()) or (
            first == self._first_heading and self._repeats_header(cells)
        )
        return Row(record.line, dict(zip(self._header, cells, strict=False)), damage, filler)

    def _repeats_header(self, cells: list[str]) -> bool:
        """As where exports were joined. A lone cell may be a comment that says "text"."""
        stripped = [cell.strip("\ufeff ") for cell in cells]
        return len(cells) > 1 and stripped == list(self._header.values())

    def _continues_above(self, cells: list[str]) -> bool:
        """Two short lines that add up to a row, with an id to start one and words the other."""
        above, width = self._above, len(self._header)
        add_up = len(cells) > 1 and len(above) < width < len(above) + len(cells)
        return add_up and above[0].isdecimal() and " " in cells[0].strip()

    def _is_whole(self, cells: list[str]) -> bool:
        """Whether a row that had too many cells still has each one under its own heading."""
        if surplus := cells[len(self._header) :]:
            return self._is_spill(surplus)
        # An unquoted ", " in the text pushes an empty last cell off the end.
        pairs = (cells[at : at + 2] for at in self._text_places)
        return not any(text[:1] != " " == rest[:1] and rest.strip() for text, rest in pairs)

    def _is_spill(self, surplus: list[str]) -> bool:
        """Whether the extra cells are the rest of a last-column text that was not quoted."""
        as_prose = self._layout.separator == "\t" or all(cell[:1] == " " for cell in surplus)
        return as_prose and self._ends_in_text
