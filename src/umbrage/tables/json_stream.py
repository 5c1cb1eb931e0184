"""Read JSON that is not one value to a line."""

import json
import re
from collections import deque
from collections.abc import Iterator
from typing import Any

from umbrage.tables import limits
from umbrage.tables.json_parsing import DECODER, TOO_DEEP, explain, to_row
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
        yield from self._items()
        self.expect_end()

    def members(self, above: tuple[str, ...] = ()) -> Iterator[tuple[str, Any]]:
        """An object's fields at all depths, by dotted path. A list is an iterator of rows."""
        if len(above) >= limits.NESTING:
            raise self._broken(TOO_DEEP)
        for _ in self._entries("{", "}"):
            key, _ = self._decode()
            if not (isinstance(key, str) and self._take(":")):
                raise self._broken("the object needs a quoted name and a colon here")
            path = (*above, key)
            if self._peek() == "{":
                yield from self.members(path)
            elif self._peek() == "[":
                items = self._items()
                yield ".".join(path), items
                deque(items, maxlen=0)
            else:
                yield ".".join(path), self._decode()[0]

    def has_ended(self) -> bool:
        return not self._peek()

    def expect_end(self) -> None:
        if not self.has_ended():
            raise self._broken("there is more after the closing bracket")

    def _items(self) -> Iterator[Row]:
        return (self._value() for _ in self._entries("[", "]"))

    def _entries(self, opening: str, closing: str) -> Iterator[None]:
        """Pauses at each entry, for the caller to read it."""
        self._take(opening)
        while not self._take(closing):
            yield
            if not self._take(",") and self._peek() != closing:
                raise self._broken("a comma or a closing bracket is needed here")

    def _value(self) -> Row:
        self._peek()
        line = self._line
        value, text = self._decode()
        return mark_undecoded(to_row(line, value, text), text, self._context)

    def _decode(self) -> tuple[Any, str]:
        """The next value, and the text that it was read from."""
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
            # A number that was cut there is still a number.
            if end > len(self._buffer) - _LONGEST_TOKEN and self._read_more():
                continue
            text = self._buffer[self._at : end]
            self._advance(end)
            return value, text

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
