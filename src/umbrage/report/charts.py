"""Where things go in the SVG charts that `templates/parts.html` draws."""

import math
from collections.abc import Iterable

WIDTH, HEIGHT = 360, 240
LEFT, RIGHT, TOP, BOTTOM = 52, 346, 12, 196


def across(share: float) -> float:
    return round(LEFT + share * (RIGHT - LEFT), 1)


def up(share: float) -> float:
    return round(BOTTOM - share * (BOTTOM - TOP), 1)


def polyline(points: Iterable[tuple[float, float]]) -> str:
    """Points of the unit square, less the undefined and those that would be drawn twice."""
    drawn = (f"{across(x)},{up(y)}" for x, y in points if not math.isnan(x + y))
    return " ".join(dict.fromkeys(drawn))


def axis_top(largest: float) -> int:
    """A round count, no less than `largest`, whose quarters are whole."""
    quarter = max(largest / 4, 1)
    unit: int = 10 ** int(math.log10(quarter))
    return 4 * unit * math.ceil(quarter / unit)
