"""Worker threads, behind bounded queues.

Short texts, long texts, batches and writes have threads of their own, so none waits for another.
"""

import asyncio
import math
import operator
import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from queue import Empty, SimpleQueue
from typing import Any, TypeVar

from umbrage.serve.web.capacity import Capacity

Item = TypeVar("Item")
Result = TypeVar("Result")
_Future = asyncio.Future[list[Any]]
_Job = tuple[_Future, Callable[[Any], list[Any]], Sequence[Any]]
_Done = tuple[_Future, list[Any] | Exception]

# A request's cost is counted in characters, with this many more for each text.
_COST_OF_A_TEXT = 100
_SHORT_COST = 2_000
_PLACE_COST = 32_000
_CHUNK_ITEMS = 250


def each(work: Callable[[Item], Result]) -> Callable[[Sequence[Item]], list[Result]]:
    """For work that gains nothing from having several items at once."""
    return lambda items: list(map(work, items))


class Lanes:
    def __init__(self, threads: int, places: int) -> None:
        self._threads = threads
        self._lanes = {
            "short": _Lane(threads, places, most_together=8),
            "long": _Lane(threads, places),
            "batch": _Lane(threads, places),
            "write": _Lane(1, places),
        }
        self.capacities = {name: lane.capacity for name, lane in self._lanes.items()}

    async def map(
        self,
        work: Callable[[Sequence[Item]], list[Result]],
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
        return (await self.map(each(operator.call), [work], characters, writes=True))[0]


class _Lane:
    """Unlike an executor, it hands back several results at once when there is a backlog.

    Scoring pushes the event loop's code out of the CPU's caches, so each waking of it is slow.
    """

    def __init__(self, threads: int, places: int, most_together: int = 1) -> None:
        self.capacity = Capacity(places)
        self._threads = threads
        self._most_together = most_together
        self._jobs: SimpleQueue[_Job] = SimpleQueue()
        for _ in range(threads):
            threading.Thread(target=self._work, daemon=True).start()

    def submit(
        self, work: Callable[[Sequence[Item]], list[Result]], items: Sequence[Item]
    ) -> asyncio.Future[list[Result]]:
        future = asyncio.get_running_loop().create_future()
        self._jobs.put((future, work, items))
        return future

    def _work(self) -> None:
        while True:
            done = [_run(*self._jobs.get())]
            with suppress(Empty):
                while len(done) < self._most_together and self._jobs.qsize() > 2 * self._threads:
                    done.append(_run(*self._jobs.get_nowait()))
            # The loop is closed if the server was told not to wait for this.
            with suppress(RuntimeError):
                done[0][0].get_loop().call_soon_threadsafe(_settle, done)


def _run(future: _Future, work: Callable[[Any], list[Any]], items: Sequence[Any]) -> _Done:
    try:
        return future, work(items)
    except Exception as error:
        return future, error


def _settle(done: list[_Done]) -> None:
    for future, outcome in done:
        if future.cancelled():
            continue
        if isinstance(outcome, Exception):
            future.set_exception(outcome)
        else:
            future.set_result(outcome)
