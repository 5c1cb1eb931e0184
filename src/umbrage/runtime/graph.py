"""Run a member's ONNX graph on windows of token ids."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np

from umbrage.labels import LabelTree, Scores
from umbrage.runtime.session import open_session

# Enough to use each weight many times once it is fetched, and few enough to stay in the cache.
_BATCH_TOKENS = 640
_YES, _NO = np.array(True), np.array(False)


class Band(NamedTuple):
    """A text goes past an early exit if any of its scores there lies between these."""

    low: Scores
    high: Scores


def never_exit(tree: LabelTree) -> Band:
    ones = np.ones(len(tree.names), dtype=np.float32)
    return Band(-ones, 2 * ones)


class Graph:
    """A window gets the same scores whatever is scored with it.

    A fused graph has fixed int8 scales, so windows of one length can share a run, with no padding.
    A traced graph takes its scales from the whole input, so it gets one window a run.
    """

    def __init__(self, path: Path) -> None:
        self._session = open_session(path)
        self.is_fused = len(self._session.get_inputs()) > 1

    def scores(self, windows: list[list[int]], band: Band) -> list[Scores]:
        return self._run(["scores"], windows, band)[0]

    def explained(self, windows: list[list[int]], band: Band) -> list[list[Scores]]:
        """Each window's scores, and each window's evidence as [tokens, thresholded labels]."""
        return self._run(["scores", "evidence"], windows, band)

    def _run(self, outputs: list[str], windows: list[list[int]], band: Band) -> list[list[Scores]]:
        explain = _YES if "evidence" in outputs else _NO
        feed = {"low": band.low, "high": band.high, "explain": explain} if self.is_fused else {}
        found: list[dict[int, Scores]] = [{} for _ in outputs]
        for batch in self._batches(windows):
            ids = np.array([windows[at] for at in batch], dtype=np.int64)
            results = self._session.run(outputs, {"ids": ids, **feed})
            for rows, result in zip(found, results, strict=True):
                rows.update(zip(batch, result, strict=True))
        return [[rows[at] for at in range(len(windows))] for rows in found]

    def _batches(self, windows: list[list[int]]) -> Iterator[list[int]]:
        by_length: dict[int, list[int]] = {}
        for at, window in enumerate(windows):
            by_length.setdefault(len(window), []).append(at)
        for length, places in by_length.items():
            size = max(1, _BATCH_TOKENS // max(1, length)) if self.is_fused else 1
            for start in range(0, len(places), size):
                yield places[start : start + size]
