"""Read JSON Lines and JSON arrays, both as streams."""

import re
from collections.abc import Iterator

from umbrage.tables.json_parsing import DAMAGED_LINE, DECODER, explain, to_row
from umbrage.tables.json_stream import ValueStream
from umbrage.tables.lines import mark_undecoded, split_lines
from umbrage.tables.names import is_text_name
from umbrage.tables.rows import Contents, Context, Format, Row, look_ahead


def read_json(pieces: Iterator[str], context: Context, form: Format | None) -> Contents:
    head, pieces = look_ahead(pieces, len, count=2)
    start = "".join(head).lstrip()
    first_line, _, rest = (part.strip() for part in start.partition("\n"))
    one_a_line = first_line.endswith("}") and rest.startswith("{")
    if start.startswith("[") and (form != "jsonl" or re.match(r"\[\s*\{", start)):
        return Contents("json", ValueStream(pieces, context).array())
    if first_line == "{" or (form != "jsonl" and start.startswith("{") and not one_a_line):
        first, rows = look_ahead(ValueStream(pieces, context).sequence(), lambda row: 0, count=2)
        if len(first) == 1 and (inner := _wrapped_rows(first[0], context)):
            return Contents("json", inner)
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


def _wrapped_rows(whole: Row, context: Context) -> Iterator[Row] | None:
    """The rows of an export such as {"channel": "general", "messages": [...]}."""
    lists = {
        key: value
        for key, value in whole.cells.items()
        if isinstance(value, list) and value and all(isinstance(item, dict) for item in value)
    }
    has_text = any(is_text_name(key) and isinstance(v, str) for key, v in whole.cells.items())
    if not lists or has_text or whole.damage:
        return None
    key = max(lists, key=lambda key: (is_text_name(key), len(lists[key])))
    context.notes.append(f"Read the list '{key}', and left out the fields around it.")
    return (Row(number, item) for number, item in enumerate(lists[key], 1))
