"""Threads that work through one queue, and do waiting jobs of one kind in a single call."""

import asyncio
import threading
from collections.abc import Hashable, Sequence
from contextlib import suppress
from functools import partial
from itertools import islice
from queue import Empty, SimpleQueue
from typing import Any, NamedTuple, TypeVar

from umbrage.serve.web.capacity import Capacity

Result = TypeVar("Result")


class _Job(NamedTuple):
    future: asyncio.Future[list[Any]]
    work: partial[list[Any]]
    items: Sequence[object]
    cost: int

    @property
    def kind(self) -> Hashable:
        return self.work.func, self.work.args, *self.work.keywords.items()


_Done = tuple[_Job, list[Any] | Exception]


class Lane:
    """A thread takes its share of the backlog, up to `cost_together`, and never waits for more.

    Texts are scored faster together, and the event loop is woken once for them all.
    """

    def __init__(self, threads: int, places: int, cost_together: int = 0) -> None:
        self.capacity = Capacity(places)
        self._threads = threads
        self._cost_together = cost_together
        self._jobs: SimpleQueue[_Job] = SimpleQueue()
        self._in_hand = 0
        for _ in range(threads):
            threading.Thread(target=self._work, daemon=True).start()

    def submit(
        self, work: partial[list[Result]], items: Sequence[object], cost: int
    ) -> asyncio.Future[list[Result]]:
        future = asyncio.get_running_loop().create_future()
        self._in_hand += 1
        self._jobs.put(_Job(future, work, items, cost))
        return future

    def _work(self) -> None:
        while True:
            self._do(self._take())

    def _take(self) -> list[_Job]:
        jobs = [self._jobs.get()]
        cost = jobs[0].cost
        with suppress(Empty):
            while cost < self._cost_together and len(jobs) < self._in_hand // self._threads:
                jobs.append(self._jobs.get_nowait())
                cost += jobs[-1].cost
        return jobs

    def _do(self, jobs: list[_Job]) -> None:
        by_kind: dict[Hashable, list[_Job]] = {}
        for job in jobs:
            by_kind.setdefault(job.kind, []).append(job)
        for alike in by_kind.values():
            done = _run(alike)
            # The loop is closed if the server was told not to wait for this.
            with suppress(RuntimeError):
                alike[0].future.get_loop().call_soon_threadsafe(self._settle, done)

    def _settle(self, done: list[_Done]) -> None:
        self._in_hand -= len(done)
        for job, outcome in done:
            if job.future.cancelled():
                continue
            if isinstance(outcome, Exception):
                job.future.set_exception(outcome)
            else:
                job.future.set_result(outcome)


def _run(jobs: list[_Job]) -> list[_Done]:
    try:
        results = iter(jobs[0].work([item for job in jobs for item in job.items]))
    except Exception as error:
        if len(jobs) == 1:
            return [(jobs[0], error)]
        # One caller's text must not fail another's.
        return [done for job in jobs for done in _run([job])]
    return [(job, list(islice(results, len(job.items)))) for job in jobs]
