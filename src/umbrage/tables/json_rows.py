"""Read JSON Lines and JSON arrays, both as streams."""

import re
import sys
from collections.abc import Iterator

from umbrage.tables.json_parsing import DAMAGED_LINE, DECODER, explain, to_row
from umbrage.tables.json_stream import ValueStream
from umbrage.tables.json_wrappers import choose_list, read_list, unfold
from umbrage.tables.lines import mark_undecoded, split_lines
from umbrage.tables.reddit import is_listing, read_thread
from umbrage.tables.rows import Contents, Context, Format, Row, look_ahead


def read_json(pieces: Iterator[str], context: Context, form: Format | None) -> Contents:
    head, pieces = look_ahead(pieces, len, count=2)
    start = "".join(head).lstrip()
    first_line, _, rest = (part.strip() for part in start.partition("\n"))
    one_a_line = first_line.endswith("}") and rest.startswith("{")
    if start.startswith("[") and (form != "jsonl" or re.match(r"\[\s*\{", start)):
        first, rows = look_ahead(ValueStream(pieces, context).array(), lambda row: 0, count=1)
        if first and is_listing(first[0].cells):
            return read_thread(rows, context)
        return Contents("json", rows)
    if first_line == "{" or (form != "jsonl" and start.startswith("{") and not one_a_line):
        head, pieces = look_ahead(pieces, len, count=sys.maxsize)
        if (path := choose_list(head, context)) is not None:
            return Contents("json", read_list(pieces, path, context))
        first, rows = look_ahead(ValueStream(pieces, context).sequence(), lambda row: 0, count=2)
        if len(first) == 1 and (inner := unfold(first[0])):
            return Contents("json", iter(inner))
        return Contents("jsonl", rows)
    return Contents("jsonl", _read_lines(split_lines(pieces, context), context))


def _read_lines(lines: Iterator[str], context: Context) -> Iterator[Row]:
    for number, line in enumerate(lines, 1):
        if text := line.strip().lstrip("\ufeff"):
            try:
                row = to_row(number, DECODER.decode(text), text)
            except (ValueError, RecursionError) as error:
                row = Row(number, {DAMAGED_LINE: text}, explain(error))
            yield mark_undecoded(row, text, context)
