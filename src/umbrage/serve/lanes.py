"""Worker threads, behind bounded queues.

Short texts, long texts, batches and writes have threads of their own, so none waits for another.
"""

import asyncio
import math
import operator
from collections.abc import Callable, Sequence
from functools import partial
from typing import TypeVar

from umbrage.serve.lane import Lane

Item = TypeVar("Item")
Result = TypeVar("Result")

# A request's cost is counted in characters, with this many more for each text.
_COST_OF_A_TEXT = 100
_SHORT_COST = 2_000
_PLACE_COST = 32_000
_CHUNK_ITEMS = 250


def each(work: Callable[[Item], Result]) -> partial[list[Result]]:
    """For work that gains nothing from having several items at once."""
    return partial(lambda items: list(map(work, items)))


def share_out(items: Sequence[Item], threads: int) -> list[Sequence[Item]]:
    """Chunks that keep every thread busy, and are otherwise as large as is useful."""
    size = min(_CHUNK_ITEMS, math.ceil(len(items) / threads))
    return [items[start : start + size] for start in range(0, len(items), size)]


class Lanes:
    def __init__(self, threads: int, places: int) -> None:
        self._threads = threads
        self._lanes = {
            "short": Lane(threads, places, cost_together=8_000),
            "long": Lane(threads, places),
            "batch": Lane(threads, places, cost_together=64_000),
            "write": Lane(1, places),
        }
        self.capacities = {name: lane.capacity for name, lane in self._lanes.items()}

    async def map(
        self,
        work: partial[list[Result]],
        items: Sequence[object],
        characters: int,
        *,
        writes: bool = False,
    ) -> list[Result]:
        """`work` takes a list of items, which may come from several requests.

        Refuses at once if the lane is full. A large request takes several places in it.
        """
        cost = characters + _COST_OF_A_TEXT * len(items)
        name = "short" if cost <= _SHORT_COST else "long" if len(items) == 1 else "batch"
        lane = self._lanes["write" if writes else name]
        places = min(1 + cost // _PLACE_COST, lane.capacity.most)
        lane.capacity.take(places)
        try:
            if name != "batch":
                return await lane.submit(work, items, cost)
            chunks = share_out(items, self._threads)
            results = await asyncio.gather(
                *(lane.submit(work, chunk, cost // len(chunks)) for chunk in chunks)
            )
            return [result for chunk in results for result in chunk]
        finally:
            lane.capacity.give_back(places)

    async def write(self, work: Callable[[], Result], characters: int = 0) -> Result:
        results: list[Result] = await self.map(each(operator.call), [work], characters, writes=True)
        return results[0]
