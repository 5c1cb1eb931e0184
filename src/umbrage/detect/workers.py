"""Spread a stream of texts over threads, in order and in bounded memory."""

import math
import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

Result = TypeVar("Result")
# The larger a chunk, the more of its texts have the same length and can be scored together.
_CHUNK_TEXTS = 384
_CHUNK_CHARACTERS = 48_000
_CHUNKS_PER_THREAD = 2


def available_cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def map_in_order(
    work: Callable[[list[str]], list[Result]], texts: Iterable[str], threads: int, count: int = 0
) -> Iterator[Result]:
    """If reading `texts` fails, the results of the texts before the failure come out first.

    `count` is the number of texts, where that is known.
    """
    # A pool for each call: one that outlived it would have lost its threads after a fork.
    pool = ThreadPoolExecutor(threads, "umbrage")
    pending: deque[Future[list[Result]]] = deque()
    failure: list[Exception] = []
    try:
        for chunk in _chunks(texts, _chunk_sizes(count, threads), failure):
            pending.append(pool.submit(work, chunk))
            while pending and (pending[0].done() or len(pending) >= threads * _CHUNKS_PER_THREAD):
                yield from pending.popleft().result()
        while pending:
            yield from pending.popleft().result()
    finally:
        pool.shutdown(cancel_futures=True)
    if failure:
        raise failure[0]


def _chunk_sizes(count: int, threads: int) -> Iterator[int]:
    """Towards a known end they shrink, so that the threads finish together.

    Otherwise they start small and grow, so that a short input still reaches every thread.
    """
    while count > 0:
        size = min(_CHUNK_TEXTS, math.ceil(count / (threads + 1)))
        yield size
        count -= size
    size = 1
    while True:
        yield size
        size = min(2 * size, _CHUNK_TEXTS)


def _chunks(
    texts: Iterable[str], sizes: Iterator[int], failure: list[Exception]
) -> Iterator[list[str]]:
    chunk: list[str] = []
    characters, size = 0, next(sizes)
    try:
        for text in texts:
            chunk.append(text)
            characters += len(text)
            if len(chunk) >= size or characters >= _CHUNK_CHARACTERS:
                yield chunk
                chunk, characters, size = [], 0, next(sizes)
    except Exception as error:
        failure.append(error)
    if chunk:
        yield chunk
