"""Reach a column, or a field inside nested JSON, and tell which column holds the texts."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from umbrage.tables.json_values import as_text
from umbrage.tables.names import fold, holds_text, is_text_name, words
from umbrage.tables.rows import Row

MISSING: Any = object()
_WORD = re.compile(r"[^\W\d_]{2,}")
_NOT_PROSE = re.compile(r"\s*(?:\S+://\S+|\S+@\S+|[\d\s.,:/TZ+-]+)\s*")
_NOT_TEXT_WORDS = frozenset(
    {"label", "labels", "category", "class", "umbrage", "author", "name", "date", "time", "created"}
)
_SAMPLED_CHARACTERS = 300
_PROSE_WORDS = 2.0
# A column is the text beyond doubt if it is this many times as wordy as any other.
_CLEAR_LEAD = 3


@dataclass(frozen=True)
class Column:
    path: tuple[str, ...]
    spill: tuple[str, ...] = ()
    """Unnamed columns to the right, which hold the rest of a text that had separators in it."""
    separator: str = " "

    @property
    def name(self) -> str:
        return ".".join(self.path)

    def value(self, row: Row, default: Any = None) -> Any:
        value: Any = row.cells
        for step in self.path:
            if isinstance(value, dict):
                value = value[step] if step in value else _in_another_case(value, step)
            elif isinstance(value, list) and step.isdecimal() and int(step) < len(value):
                value = value[int(step)]
            else:
                return default
        return default if value is MISSING else value

    def text(self, row: Row) -> str:
        value = self.value(row)
        text = "".join(map(_run_text, value)) if _is_runs(value) else as_text(value)
        if self.spill:
            rest = [as_text(row.cells.get(name)) for name in self.spill]
            while rest and not rest[-1].strip():
                rest.pop()
            return self.separator.join([text, *rest])
        return text


def paths(cells: dict[str, Any], above: tuple[str, ...] = ()) -> Iterator[tuple[str, ...]]:
    for name, cell in cells.items():
        yield (*above, name)
        if isinstance(cell, dict):
            yield from paths(cell, (*above, name))


def text_candidates(columns: list[Column], sample: list[Row]) -> list[Column]:
    """The columns that could be the text: one if it is clear, several if it is not."""
    cells = {column: [column.value(row) for row in sample] for column in columns}
    wordiness = {column: _wordiness(cells[column]) for column in columns}
    prose = [column for column in columns if _is_prose(column, wordiness[column])]
    named = [column for column in columns if is_text_name(column.path[-1])]
    # A name is not enough: "comments" may be a count, and "post" an id.
    if worded := [column for column in named if wordiness[column] > 1]:
        outermost = min(len(column.path) for column in worded)
        return [column for column in worded if len(column.path) == outermost]
    if plain := [column for column in named if fold(column.name) == "text" and wordiness[column]]:
        return plain
    unsure = [
        column
        for column in named
        if wordiness[column] or all(cell in (None, "") for cell in cells[column])
    ]
    most = max((wordiness[column] for column in prose), default=0)
    wordiest = [column for column in prose if wordiness[column] * _CLEAR_LEAD > most]
    wordless = [column for column in named if fold(column.name) == "text" or len(columns) == 1]
    return unsure + wordiest or wordless


def has_texts(column: Column, sample: list[Row]) -> bool:
    """Whether a column holds prose, or nests texts as a comment nests its replies."""
    cells = [column.value(row) for row in sample]
    nests = any(isinstance(cell, list) and holds_text(cell) for cell in cells)
    return nests or _is_prose(column, _wordiness(cells))


def _is_prose(column: Column, wordiness: float) -> bool:
    return wordiness >= _PROSE_WORDS and _NOT_TEXT_WORDS.isdisjoint(words(column.name))


def _is_runs(value: Any) -> bool:
    """Telegram saves a formatted text as runs: ["so ", {"type": "bold", "text": "good"}]."""
    return (
        isinstance(value, list)
        and all(isinstance(run, str) or (isinstance(run, dict) and "text" in run) for run in value)
        and any(isinstance(run, dict) and "type" in run for run in value)
    )


def _run_text(run: Any) -> str:
    return run if isinstance(run, str) else as_text(run["text"])


def _wordiness(cells: list[Any]) -> float:
    """Words in a cell, on average. Scripts with no spaces count a word for each three letters."""
    texts = [cell[:_SAMPLED_CHARACTERS] for cell in cells if isinstance(cell, str)]
    counts = [
        0 if _NOT_PROSE.fullmatch(text) else _count_words(text) for text in texts if text.strip()
    ]
    return sum(counts) / len(counts) if counts else 0


def _count_words(text: str) -> float:
    unspaced = sum(character >= "\u2e80" for character in text) / 3
    return sum(1 for piece in text.split() if _WORD.search(piece)) + unspaced


def _in_another_case(fields: dict[str, Any], name: str) -> Any:
    wanted = name.casefold()
    return next((cell for key, cell in fields.items() if key.casefold() == wanted), MISSING)
