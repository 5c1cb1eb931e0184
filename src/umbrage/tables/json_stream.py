"""Read JSON that is not one value to a line."""

import json
import re
from collections.abc import Iterator

from umbrage.tables import limits
from umbrage.tables.json_parsing import DECODER, explain, to_row
from umbrage.tables.lines import mark_undecoded, too_long
from umbrage.tables.rows import Context, Row

_SPACE = re.compile(r"\s*")
# A value that was cut by the end of the buffer fails this near to that end.
_LONGEST_TOKEN = 12


class ValueStream:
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
                value, end = DECODER.raw_decode(self._buffer, self._at)
            except json.JSONDecodeError as error:
                cut = "Unterminated" in error.msg or error.pos > len(self._buffer) - _LONGEST_TOKEN
                if cut and self._read_more():
                    continue
                self._advance(min(error.pos, len(self._buffer)))
                raise self._broken(explain(error)) from error
            except (ValueError, RecursionError) as error:
                raise self._broken(explain(error)) from error
            text = self._buffer[self._at : end]
            row = mark_undecoded(to_row(self._line, value, text), text, self._context)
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
