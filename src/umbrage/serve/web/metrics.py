"""Prometheus metrics. No label holds anything that a caller wrote."""

from collections.abc import Mapping
from functools import cache, partial

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, ProcessCollector

from umbrage.results import Verdict
from umbrage.serve.web.capacity import Capacity

_SECONDS = (0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10, 60)


class Metrics:
    def __init__(self, lanes: Mapping[str, Capacity]) -> None:
        self.registry = registry = CollectorRegistry()
        ProcessCollector(registry=registry)
        requests = Counter(
            "umbrage_requests", "Requests answered.", ["route", "code"], registry=registry
        )
        seconds = Histogram(
            "umbrage_request_seconds",
            "Time to answer.",
            ["route"],
            buckets=_SECONDS,
            registry=registry,
        )
        texts = Counter("umbrage_texts", "Texts judged.", ["outcome"], registry=registry)
        fullness = Gauge(
            "umbrage_lane_fullness", "At 1, requests get 429.", ["lane"], registry=registry
        )
        for name, capacity in lanes.items():
            fullness.labels(name).set_function(partial(_fullness, capacity))
        # Looking up a label costs more than counting.
        self._requests, self._seconds, self._texts = (
            cache(requests.labels),
            cache(seconds.labels),
            cache(texts.labels),
        )

    def count_request(self, route: str, code: int, seconds: float) -> None:
        self._requests(route, code).inc()
        self._seconds(route).observe(seconds)

    def count_text(self, verdict: Verdict) -> None:
        self._texts("flagged" if verdict.flagged else verdict.status).inc()


def _fullness(capacity: Capacity) -> float:
    return capacity.used / capacity.most
