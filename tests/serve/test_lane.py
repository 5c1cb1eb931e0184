import asyncio
import threading
from functools import partial

from umbrage.serve.lane import Lane


def test_waiting_jobs_of_one_kind_share_a_call_but_not_a_failure():
    calls, all_waiting = [], threading.Event()

    def divide(dividend, divisors):
        calls.append((dividend, divisors))
        return [dividend // divisor for divisor in divisors]

    async def submit_behind_a_slow_job():
        lane = Lane(threads=1, places=9, cost_together=100)
        lane.submit(partial(lambda _: [all_waiting.wait()]), [None], cost=100)
        jobs = [(12, [1, 2]), (60, [2]), (12, []), (60, [0]), (12, [3])]
        futures = [lane.submit(partial(divide, dividend), items, 1) for dividend, items in jobs]
        all_waiting.set()
        return await asyncio.gather(*futures, return_exceptions=True)

    results = asyncio.run(submit_behind_a_slow_job())
    assert isinstance(results.pop(3), ZeroDivisionError)
    assert results == [[12, 6], [30], [], [4]]
    assert calls[:2] == [(12, [1, 2, 3]), (60, [2, 0])]
