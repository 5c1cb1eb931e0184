"""JSON values that are written out just as they were read."""

import json
from datetime import date, time
from decimal import Decimal, InvalidOperation
from json.encoder import encode_basestring
from typing import Any, Self


class WrittenNumber(float):
    """A float that remembers its digits: 1.10 stays 1.10, and 20 digits stay 20."""

    digits: str

    def __new__(cls, digits: str) -> Self:
        number = super().__new__(cls, digits)
        number.digits = digits
        return number

    def __getnewargs__(self) -> Any:
        return (self.digits,)

    def __repr__(self) -> str:
        return self.digits

    def is_exact(self) -> bool:
        """Whether the float alone would give the same number back."""
        try:
            return Decimal(self.digits) == Decimal(float.__repr__(self)) or self != self
        except InvalidOperation:
            return False


def to_utf8(text: str) -> bytes:
    """Half of a surrogate pair, which JSON allows, has no UTF-8 form and is written as there."""
    return text.encode(errors="backslashreplace")


def to_json(value: Any) -> str:
    if isinstance(value, str):
        return encode_basestring(value)
    if value is None or isinstance(value, bool):
        return "null" if value is None else "true" if value else "false"
    if isinstance(value, int | float):
        # JSON has no word for NaN or infinity.
        return repr(value) if isinstance(value, WrittenNumber) or value - value == 0 else "null"
    if isinstance(value, dict):
        pairs = (f"{encode_basestring(str(key))}: {to_json(item)}" for key, item in value.items())
        return f"{{{', '.join(pairs)}}}"
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(to_json, value))}]"
    return json.dumps(as_text(value), ensure_ascii=False)


def as_text(value: Any) -> str:
    """Any cell, for a format that has only text."""
    if isinstance(value, str):
        return value
    if value is None or value != value:
        return ""
    if isinstance(value, bool | dict | list | tuple):
        return to_json(value)
    if isinstance(value, bytes):
        return value.decode(errors="backslashreplace")
    return value.isoformat() if isinstance(value, date | time) else str(value)
