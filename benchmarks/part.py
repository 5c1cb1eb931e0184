"""A part of `python -m benchmarks` takes a `Setting`, and yields titled tables of figures."""

from collections.abc import Callable, Iterator, Mapping, Sequence, Sized
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from benchmarks.usage import Usage

Row = dict[str, object]
Tables = Iterator[tuple[str, list[Row]]]
Sample = TypeVar("Sample", bound=Sized)


@dataclass(frozen=True)
class Setting:
    data: Path
    scale: float

    def count(self, usual: int, least: int = 1) -> int:
        return max(least, round(usual * self.scale))

    def sizes(self, usual: int, least: int = 1) -> list[int]:
        """The usual size and ten times that, unless both scale down to the least."""
        return sorted({self.count(usual, least), self.count(10 * usual, least)})


def compare(
    ways: Mapping[str, Callable[[Sample], Usage]], samples: Sequence[Sample], baselines: int = 1
) -> list[Row]:
    """Each way's rate on each sample, also as a share of the rates of the first few ways."""
    first, rows = next(iter(ways)), {name: [] for name in ways}
    for sample in samples:
        used = {name: way(sample) for name, way in ways.items()}
        # The first is timed before and after, since a machine's speed drifts.
        mean = (used[first].seconds + ways[first](sample).seconds) / 2
        used[first] = used[first]._replace(seconds=mean)
        for name, (seconds, peak) in used.items():
            row = {"Way": name, "Texts": len(sample)}
            # Less start-up, the time of a tiny sample can be lost in the noise.
            if seconds > 0:
                row |= {"Seconds": seconds, "Texts/s": len(sample) / seconds}
                row |= {f"Of {base}": used[base].seconds / seconds for base in [*ways][:baselines]}
            rows[name].append(row | {"Peak MB": peak})
    return [row for each in rows.values() for row in each]
