"""Score texts with one network of a model folder."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from umbrage.bundle import MemberEntry
from umbrage.bundle.folder import MemberFiles
from umbrage.labels import LabelTree, Scores
from umbrage.runtime import windows
from umbrage.runtime.session import open_session
from umbrage.runtime.tokens import TokenReader
from umbrage.text import Lexicon, Normaliser

Thresholds = Mapping[str, float]


@dataclass(frozen=True)
class Evidence:
    """A text's scores, and how much each of its tokens speaks for each thresholded label."""

    scores: Scores
    places: list[tuple[int, int]]
    """Each token's start and end in the original text."""
    weights: Scores
    """[tokens, thresholded labels], from 0 to 1."""


class MemberScorer:
    def __init__(
        self,
        files: MemberFiles,
        entry: MemberEntry,
        tree: LabelTree,
        thresholds: Sequence[Thresholds],
    ) -> None:
        """A text exits early only if it is clear of all `thresholds`; with none, it never does."""
        self.entry = entry
        self.tree = tree
        self.normaliser = Normaliser(entry.normaliser, Lexicon.read(files.lexicon))
        self._tokens = TokenReader(files.tokenizer)
        self._session = open_session(files.graph)
        self._has_exits = len(self._session.get_inputs()) > 1
        self._bounds = self._undecided(thresholds)

    def score_many(self, texts: list[str]) -> list[Scores]:
        return [self._score(text, self._bounds) for text in texts]

    def score_in_full(self, text: str) -> Scores:
        """With no early exit, and so whatever the thresholds are."""
        return self._score(text, self._undecided(()))

    def evidence(self, text: str) -> Evidence:
        normalised, origins = self.normaliser.with_origins(text)
        encoding = self._tokens.encode(normalised)
        ids = encoding.ids
        weights = np.zeros((len(ids), len(self.tree.thresholded)), dtype=np.float32)
        pieces = []
        for piece in self._cut(ids):
            scores, tokens = self._run(["scores", "evidence"], ids[piece], self._bounds)
            pieces.append(scores[0])
            inner = tokens[0, len(self._tokens.opening) :][: piece.stop - piece.start]
            weights[piece] = np.maximum(weights[piece], inner)
        places = [
            (origins[min(start, end - 1)][0], origins[end - 1][1])
            for start, end in encoding.offsets
        ]
        return Evidence(self._merge(pieces), places, weights)

    def _score(self, text: str, bounds: dict[str, Scores]) -> Scores:
        ids = self._tokens.ids(self.normaliser(text))
        pieces = [self._run(["scores"], ids[piece], bounds)[0][0] for piece in self._cut(ids)]
        return self._merge(pieces)

    def _cut(self, ids: list[int]) -> list[slice]:
        special = len(self._tokens.opening) + len(self._tokens.closing)
        return windows.cut(len(ids), special, self.entry.windows)

    def _merge(self, pieces: list[Scores]) -> Scores:
        if len(pieces) == 1:
            return pieces[0]
        return windows.merge(np.stack(pieces), self.tree, self.entry.windows)

    def _run(self, outputs: list[str], ids: list[int], bounds: dict[str, Scores]) -> list[Scores]:
        # One text per run: int8 scales are computed over the whole input, so a batch would let
        # neighbours change each other's scores.
        row = np.array([self._tokens.opening + ids + self._tokens.closing], dtype=np.int64)
        results: list[Scores] = self._session.run(outputs, {"ids": row, **bounds})
        return results

    def _undecided(self, thresholds: Sequence[Thresholds]) -> dict[str, Scores]:
        """The band of each label's scores in which an early head's word is not taken."""
        if not self._has_exits:
            return {}
        low = np.full(len(self.tree.names), 2 if thresholds else -1, dtype=np.float32)
        high = np.full_like(low, 2)
        factor = np.exp(self.entry.exit_margin)
        for label, column in zip(self.tree.thresholded, self.tree.thresholded_columns, strict=True):
            if lines := [each[label] for each in thresholds]:
                low[column] = min(lines) / (min(lines) + factor * (1 - min(lines)))
                # Telling sub-labels apart takes the full depth, however sure their parent is.
                if not self.tree.children(label):
                    high[column] = max(lines) / (max(lines) + (1 - max(lines)) / factor)
        return {"low": low, "high": high}
