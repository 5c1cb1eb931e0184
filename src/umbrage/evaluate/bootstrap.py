"""How much a figure would move on another sample of the same size."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
RESAMPLES = 1000


@dataclass(frozen=True)
class Estimate:
    """A figure and its 95% interval. One that the rows do not define is NaN."""

    value: float
    low: float
    high: float


def bootstrap(
    rows: NDArray[Any], prepare: Callable[[Any], Callable[[Floats], Floats]]
) -> list[Estimate]:
    """Seeded percentile intervals of several figures at once.

    Equal rows are interchangeable, so a resample is only a count for each distinct row, and its
    cost does not grow with the file. `prepare` takes the distinct rows and gives the function
    from their counts to the figures.
    """
    distinct, counts = np.unique(rows, axis=0, return_counts=True)
    figures = prepare(distinct)
    random = np.random.default_rng(0)
    resamples = (random.multinomial(len(rows), counts / len(rows)) for _ in range(RESAMPLES))
    with np.errstate(invalid="ignore", divide="ignore"):
        values = figures(counts.astype(float))
        samples = np.array([figures(resample.astype(float)) for resample in resamples])
    return [
        Estimate(np.nan, np.nan, np.nan)
        if np.isnan(value)
        else Estimate(float(value), *np.nanquantile(column, [0.025, 0.975]).tolist())
        for value, column in zip(values, samples.T, strict=True)
    ]
