"""Results as data that JSON can hold."""

import math
from dataclasses import fields, is_dataclass
from typing import Any

from umbrage.evaluate.bootstrap import Estimate


def plain(value: Any) -> Any:
    """An estimate named `f1` becomes `f1` and `f1_interval`. What is undefined becomes None."""
    if isinstance(value, float):
        return None if math.isnan(value) else round(value, 6)
    if isinstance(value, list | tuple):
        return [plain(item) for item in value]
    if is_dataclass(value):
        value = {field.name: getattr(value, field.name) for field in fields(value)}
    if not isinstance(value, dict):
        return value
    entries = {}
    for name, item in value.items():
        if isinstance(item, Estimate):
            entries[name] = plain(item.value)
            known = entries[name] is not None
            entries[f"{name}_interval"] = plain([item.low, item.high]) if known else None
        else:
            entries[name] = plain(item)
    return entries
