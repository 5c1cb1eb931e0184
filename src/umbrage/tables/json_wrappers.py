"""Find the rows inside one JSON object, such as {"channel": "general", "messages": [...]}."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from umbrage.errors import UmbrageError
from umbrage.tables.json_stream import ValueStream
from umbrage.tables.names import holds_text, is_text_name
from umbrage.tables.rows import SAMPLE_ROWS, Context, Row

_KEY = "umbrage_key"


def choose_list(head: list[str], context: Context) -> str | None:
    """The dotted path of the list of rows, judged by the file's start. None if there is none."""
    stream = ValueStream(iter(head), context)
    samples: dict[str, list[Row]] = {}
    own_texts: dict[str, str] = {}
    # The start may end anywhere, and real damage is met again when the rows are read.
    with suppress(UmbrageError):
        for path, value in stream.members():
            if isinstance(value, Iterator):
                samples.setdefault(path, []).extend(islice(value, SAMPLE_ROWS))
            elif isinstance(value, str) and _is_named(path):
                own_texts[path] = value
        if not stream.has_ended():
            return None
    if context.hints.sheet in samples:
        return context.hints.sheet
    texts = [path for path, rows in samples.items() if _are_texts(path, rows)]
    # An object with a text of its own is a row. A status such as "message": "OK" is no text.
    if any(not texts or (" " in text and "." not in path) for path, text in own_texts.items()):
        return None
    others = [path for path, rows in samples.items() if rows and rows[0].is_object]
    found = texts or [path for path in samples if _is_named(path)] or others
    if len(found) > 1:
        raise UmbrageError(
            f"{context.name} has several lists that could be meant: {', '.join(found)}.\n"
            "Name one with --sheet."
        )
    return found[0] if found else None


def read_list(pieces: Iterator[str], chosen: str, context: Context) -> Iterator[Row]:
    context.notes.append(f"Read the list '{chosen}', and left out the fields around it.")
    stream = ValueStream(pieces, context)
    for path, value in stream.members():
        if isinstance(value, Iterator) and path == chosen:
            yield from value
        elif isinstance(value, Iterator) and _are_texts(path, list(islice(value, SAMPLE_ROWS))):
            context.notes.append(f"Left out the texts in '{path}', which --sheet can name.")
    stream.expect_end()


def unfold(whole: Row) -> list[Row] | None:
    """The rows of {"text": {"0": ...}}, as pandas writes it, or of {"id7": {"text": ...}}."""
    outer = whole.cells
    if whole.damage or not all(isinstance(inner, dict) for inner in outer.values()):
        return None
    keys = dict.fromkeys(key for inner in outer.values() for key in inner)
    if keys and all(key.isdecimal() for key in keys):
        rows = [{_KEY: key} | {name: outer[name].get(key) for name in outer} for key in keys]
    elif len(outer) > 1 and all(map(holds_text, outer.values())):
        rows = [{_KEY: key} | inner for key, inner in outer.items()]
    else:
        return None
    return [Row(whole.line, cells) for cells in rows]


def _is_named(path: str) -> bool:
    return is_text_name(path.rpartition(".")[2])


def _are_texts(path: str, rows: list[Row]) -> bool:
    return any(_is_named(path) or (row.is_object and holds_text(row.cells)) for row in rows)
