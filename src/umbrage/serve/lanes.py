"""Worker threads, behind bounded queues.

Short texts, long texts, batches and writes have threads of their own, so none waits for another.
"""

import asyncio
import math
import operator
import threading
from collections.abc import Callable, Sequence
from queue import SimpleQueue
from typing import Any, TypeVar

from umbrage.serve.web.capacity import Capacity

Item = TypeVar("Item")
Result = TypeVar("Result")
_Job = tuple["asyncio.Future[list[Any]]", Callable[[Any], Any], Sequence[Any]]

# A request's cost is counted in characters, with this many more for each text.
_COST_OF_A_TEXT = 100
_SHORT_COST = 2_000
_PLACE_COST = 8_000
_CHUNK_ITEMS = 50


class Lanes:
    def __init__(self, threads: int, places: int) -> None:
        self._threads = threads
        self._lanes = {name: _Lane(threads, places) for name in ("short", "long", "batch")}
        self._lanes["write"] = _Lane(1, places)
        self.capacities = {name: lane.capacity for name, lane in self._lanes.items()}

    async def map(
        self,
        work: Callable[[Item], Result],
        items: Sequence[Item],
        characters: int,
        *,
        writes: bool = False,
    ) -> list[Result]:
        """Refuses at once if the lane is full. A large request takes several places in it."""
        cost = characters + _COST_OF_A_TEXT * len(items)
        name = "short" if cost <= _SHORT_COST else "long" if len(items) == 1 else "batch"
        lane = self._lanes["write" if writes else name]
        places = min(1 + cost // _PLACE_COST, lane.capacity.most)
        lane.capacity.take(places)
        try:
            if name != "batch":
                return await lane.submit(work, items)
            size = min(_CHUNK_ITEMS, math.ceil(len(items) / self._threads))
            chunks = (items[start : start + size] for start in range(0, len(items), size))
            results = await asyncio.gather(*(lane.submit(work, chunk) for chunk in chunks))
            return [result for chunk in results for result in chunk]
        finally:
            lane.capacity.give_back(places)

    async def write(self, work: Callable[[], Result], characters: int = 0) -> Result:
        return (await self.map(operator.call, [work], characters, writes=True))[0]


class _Lane:
    """An executor would do, but it makes two futures and takes several locks for each job."""

    def __init__(self, threads: int, places: int) -> None:
        self.capacity = Capacity(places)
        self._jobs: SimpleQueue[_Job] = SimpleQueue()
        for _ in range(threads):
            threading.Thread(target=self._work, daemon=True).start()

    def submit(
        self, work: Callable[[Item], Result], items: Sequence[Item]
    ) -> "asyncio.Future[list[Result]]":
        future = asyncio.get_running_loop().create_future()
        self._jobs.put((future, work, items))
        return future

    def _work(self) -> None:
        while True:
            _run(*self._jobs.get())


def _run(future: "asyncio.Future[Any]", work: Callable[[Any], Any], items: Sequence[Any]) -> None:
    if future.cancelled():
        return
    outcome: list[Any] | Exception
    try:
        outcome = [work(item) for item in items]
    except Exception as error:
        outcome = error
    future.get_loop().call_soon_threadsafe(_settle, future, outcome)


def _settle(future: "asyncio.Future[Any]", outcome: list[Any] | Exception) -> None:
    if future.cancelled():
        return
    if isinstance(outcome, Exception):
        future.set_exception(outcome)
    else:
        future.set_result(outcome)
