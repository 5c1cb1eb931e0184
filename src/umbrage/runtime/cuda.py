"""Score texts in padded batches, as a GPU needs them."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from umbrage.bundle import MemberEntry
from umbrage.bundle.folder import MemberFiles
from umbrage.labels import LabelTree, Scores
from umbrage.runtime.member import MemberScorer, Thresholds

Forward = Callable[[NDArray[np.int64], NDArray[np.int64]], Scores]
"""From token ids and their mask, both [texts, tokens], to scores [exits, texts, labels]."""

_BATCH_TOKENS = 32_768
# In logits. The int8 graph rounds its activations, so its scores stray from a float network's.
_CLOSE_CALL = 0.15


class BatchScorer(MemberScorer):
    """The int8 graph still settles close calls, so that decisions are those of the CPU."""

    def __init__(
        self,
        files: MemberFiles,
        entry: MemberEntry,
        tree: LabelTree,
        thresholds: Sequence[Thresholds],
        forward: Forward,
    ) -> None:
        super().__init__(files, entry, tree, thresholds)
        self._forward = forward
        lines = [[each[label] for label in tree.thresholded] for each in thresholds]
        self._lines = _logit(np.array(lines, np.float32).reshape(-1, len(tree.thresholded)))

    def score_many(self, texts: list[str]) -> list[Scores]:
        scores = self._score(texts, self._score_windows)
        close = [at for at, row in enumerate(scores) if self._is_close(row)]
        for at, row in zip(close, super().score_many([texts[at] for at in close]), strict=True):
            scores[at] = row
        return scores

    def _score_windows(self, windows: list[list[int]]) -> list[Scores]:
        scores = np.empty((len(windows), len(self.tree.names)), np.float32)
        for batch in _by_length(windows):
            lengths = np.array([len(windows[at]) for at in batch])
            mask = np.arange(lengths.max()) < lengths[:, None]
            ids = np.zeros(mask.shape, np.int64)
            ids[mask] = [token for at in batch for token in windows[at]]
            scores[batch] = self._first_decided(self._forward(ids, mask.astype(np.int64)))
        return list(scores)

    def _first_decided(self, exits: Scores) -> Scores:
        """Each text's scores from the exit at which the graph would have let it leave."""
        if not self._graph.is_fused:
            return np.asarray(exits[-1])
        inside = (exits > self._band.low) & (exits < self._band.high)
        decided = np.asarray(~inside.any(-1))
        decided[-1] = True
        return np.asarray(exits[decided.argmax(0), np.arange(exits.shape[1])])

    def _is_close(self, scores: Scores) -> bool:
        """Half precision can overflow to NaN, which counts as close."""
        distance = abs(_logit(scores[self.tree.thresholded_columns]) - self._lines)
        return bool(np.isnan(scores).any() or (distance < _CLOSE_CALL).any())


def _by_length(windows: list[list[int]]) -> Iterator[list[int]]:
    """Batches of the windows' positions, alike in length so that little is padding."""
    batch: list[int] = []
    for at in sorted(range(len(windows)), key=lambda at: len(windows[at])):
        if batch and (len(batch) + 1) * len(windows[at]) > _BATCH_TOKENS:
            yield batch
            batch = []
        batch.append(at)
    if batch:
        yield batch


def _logit(scores: Scores) -> Scores:
    inside = scores.clip(1e-6, 1 - 1e-6)
    return np.asarray(np.log(inside / (1 - inside)))
