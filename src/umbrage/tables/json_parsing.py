"""One JSON value to one row."""

import json
from itertools import chain
from typing import Any

from umbrage.tables import limits
from umbrage.tables.json_values import WrittenNumber
from umbrage.tables.rows import Row

DAMAGED_LINE = "umbrage_damaged_line"
TOO_DEEP = f"it is nested more than {limits.NESTING} deep, which is the limit"


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    fields = dict(pairs)
    if len(fields) < len(pairs):
        raise ValueError("an object has the same key twice")
    return fields


# Not strict, since some exporters leave tabs and other control characters unescaped.
DECODER = json.JSONDecoder(
    object_pairs_hook=_object, parse_float=WrittenNumber, parse_constant=WrittenNumber, strict=False
)


def to_row(line: int, value: Any, text: str) -> Row:
    if text.count("{") + text.count("[") > limits.NESTING and _is_too_deep(value):
        return Row(line, {DAMAGED_LINE: text}, TOO_DEEP)
    if isinstance(value, dict):
        return Row(line, value, is_object=True)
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


def explain(error: Exception) -> str:
    if isinstance(error, json.JSONDecodeError):
        return f"it is not valid JSON ({error.msg.removesuffix(' at').lower()})"
    return TOO_DEEP if isinstance(error, RecursionError) else str(error).partition(";")[0]
