"""Read JSON Lines and JSON arrays, both as streams."""

import json
import re
from collections.abc import Iterator
from itertools import chain
from typing import Any

from umbrage.tables import limits
from umbrage.tables.json_values import WrittenNumber
from umbrage.tables.lines import mark_undecoded, split_lines, too_long
from umbrage.tables.names import is_text_name
from umbrage.tables.rows import Contents, Context, Format, Row, look_ahead

DAMAGED_LINE = "umbrage_damaged_line"
_SPACE = re.compile(r"\s*")
_TOO_DEEP = f"it is nested more than {limits.NESTING} deep, which is the limit"
# A value that was cut by the end of the buffer fails this near to that end.
_LONGEST_TOKEN = 12


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    fields = dict(pairs)
    if len(fields) < len(pairs):
        raise ValueError("an object has the same key twice")
    return fields


# Not strict, since some exporters leave tabs and other control characters unescaped.
_DECODER = json.JSONDecoder(
    object_pairs_hook=_object, parse_float=WrittenNumber, parse_constant=WrittenNumber, strict=False
)


def read_json(pieces: Iterator[str], context: Context, form: Format | None) -> Contents:
    head, pieces = look_ahead(pieces, len, count=2)
    start = "".join(head).lstrip()
    first_line, _, rest = (part.strip() for part in start.partition("\n"))
    one_a_line = first_line.endswith("}") and rest.startswith("{")
    if start.startswith("[") and (form != "jsonl" or re.match(r"\[\s*\{", start)):
        return Contents("json", _Values(pieces, context).array())
    if first_line == "{" or (form != "jsonl" and start.startswith("{") and not one_a_line):
        first, rows = look_ahead(_Values(pieces, context).sequence(), lambda row: 0, count=2)
        if len(first) == 1 and (inner := _wrapped_rows(first[0], context)):
            return Contents("json", inner)
        return Contents("jsonl", rows)
    return Contents("jsonl", _read_lines(split_lines(pieces, context), context))


def _read_lines(lines: Iterator[str], context: Context) -> Iterator[Row]:
    for number, line in enumerate(lines, 1):
        if text := line.strip().lstrip("\ufeff"):
            try:
                row = _row(number, _DECODER.decode(text), text)
            except (ValueError, RecursionError) as error:
                row = Row(number, {DAMAGED_LINE: text}, _explain(error))
            yield mark_undecoded(row, text, context)


def _row(line: int, value: Any, text: str) -> Row:
    if text.count("{") + text.count("[") > limits.NESTING and _is_too_deep(value):
        return Row(line, {DAMAGED_LINE: text}, _TOO_DEEP)
    if isinstance(value, dict):
        return Row(line, value)
    if isinstance(value, str):
        return Row(line, {"text": value})
    return Row(line, {DAMAGED_LINE: text}, "it is neither a JSON object nor a text")


def _is_too_deep(value: Any) -> bool:
    level = [value]
    for _ in range(limits.NESTING):
        inner = (each.values() if isinstance(each, dict) else each for each in level)
        containers = chain.from_iterable(each for each in inner if not isinstance(each, str))
        if not (level := [each for each in containers if isinstance(each, dict | list)]):
            return False
    return True


def _explain(error: Exception) -> str:
    if isinstance(error, json.JSONDecodeError):
        return f"it is not valid JSON ({error.msg.removesuffix(' at').lower()})"
    return _TOO_DEEP if isinstance(error, RecursionError) else str(error).partition(";")[0]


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


class _Values:
    """JSON values whatever the line breaks, with only one of them in memory at a time."""

    def __init__(self, pieces: Iterator[str], context: Context) -> None:
        self._pieces = pieces
        self._context = context
        self._buffer = ""
        self._at = 0
        self._line = 1

    def sequence(self) -> Iterator[Row]:
        while self._peek():
            yield self._value()

    def array(self) -> Iterator[Row]:
        self._take("[")
        while not self._take("]"):
            yield self._value()
            if not self._take(",") and self._peek() != "]":
                raise self._broken("the array needs a comma or a closing bracket here")
        if self._peek():
            raise self._broken("there is more after the end of the array")

    def _value(self) -> Row:
        self._peek()
        while True:
            try:
                value, end = _DECODER.raw_decode(self._buffer, self._at)
            except json.JSONDecodeError as error:
                cut = "Unterminated" in error.msg or error.pos > len(self._buffer) - _LONGEST_TOKEN
                if cut and self._read_more():
                    continue
                self._advance(min(error.pos, len(self._buffer)))
                raise self._broken(_explain(error)) from error
            except (ValueError, RecursionError) as error:
                raise self._broken(_explain(error)) from error
            text = self._buffer[self._at : end]
            row = mark_undecoded(_row(self._line, value, text), text, self._context)
            self._advance(end)
            return row

    def _take(self, mark: str) -> bool:
        found = self._peek() == mark
        self._at += found
        return found

    def _peek(self) -> str:
        """The next character that is not white space, or "" at the end."""
        while True:
            if space := _SPACE.match(self._buffer, self._at):
                self._advance(space.end())
            if self._at < len(self._buffer) or not self._read_more():
                return self._buffer[self._at : self._at + 1]

    def _advance(self, to: int) -> None:
        self._line += self._buffer.count("\n", self._at, to)
        self._at = to

    def _read_more(self) -> bool:
        """Doubles what is unread, so that a long value is not parsed over and over."""
        parts = [self._buffer[self._at :]]
        before = length = len(parts[0])
        if before > limits.LINE_CHARACTERS:
            raise too_long(self._line, self._context)
        for piece in self._pieces:
            parts.append(piece)
            length += len(piece)
            if length > min(2 * before, limits.LINE_CHARACTERS):
                break
        if length > before:
            self._buffer, self._at = "".join(parts), 0
        return length > before

    def _broken(self, cause: str) -> Exception:
        return self._context.error(self._line, f"{cause}.\nMend it, or export the file again.")
