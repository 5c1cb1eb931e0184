"""Score texts with one network of a model folder."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np

from umbrage.bundle import MemberEntry
from umbrage.bundle.folder import MemberFiles
from umbrage.labels import LabelTree, Scores
from umbrage.runtime import windows
from umbrage.runtime.graph import Band, Graph, never_exit
from umbrage.runtime.tokens import TokenReader
from umbrage.text import Lexicon, Normaliser

Thresholds = Mapping[str, float]


@dataclass(frozen=True)
class Evidence:
    """A text's scores, and how much each of its tokens speaks for each thresholded label.

    A harmless text needs only the scores, so the rest is worked out when it is asked for.
    """

    scores: Scores
    weigh: Callable[[], Scores]
    locate: Callable[[], list[tuple[int, int]]]

    @cached_property
    def weights(self) -> Scores:
        """[tokens, thresholded labels], from 0 to 1."""
        return self.weigh()

    @cached_property
    def places(self) -> list[tuple[int, int]]:
        """Each token's start and end in the original text."""
        return self.locate()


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
        self._graph = Graph(files.graph)
        self._band = _undecided(tree, thresholds, entry.exit_margin)

    def score_many(self, texts: list[str]) -> list[Scores]:
        return self._score(texts, partial(self._graph.scores, band=self._band))

    def score_in_full(self, texts: list[str]) -> list[Scores]:
        """With no early exit, and so whatever the thresholds are."""
        return self._score(texts, partial(self._graph.scores, band=never_exit(self.tree)))

    def evidence(self, text: str) -> Evidence:
        ids = self._tokens.ids(self.normaliser(text))
        weights = np.zeros((len(ids), len(self.tree.thresholded)), dtype=np.float32)
        scores, evidence = self._graph.explained(self._windows(ids), self._band)
        for piece, tokens in zip(self._cut(ids), evidence, strict=True):
            inner = tokens[len(self._tokens.opening) :][: piece.stop - piece.start]
            weights[piece] = np.maximum(weights[piece], inner)
        return Evidence(self._merge(scores), lambda: weights, partial(self._places, text))

    def _places(self, text: str) -> list[tuple[int, int]]:
        normalised, origins = self.normaliser.with_origins(text)
        return [
            (origins[min(start, end - 1)][0], origins[end - 1][1])
            for start, end in self._tokens.encode(normalised).offsets
        ]

    def _score(
        self, texts: list[str], run: Callable[[list[list[int]]], list[Scores]]
    ) -> list[Scores]:
        cut = [self._windows(self._tokens.ids(self.normaliser(text))) for text in texts]
        scores = iter(run([window for each in cut for window in each]))
        return [self._merge([next(scores) for _ in each]) for each in cut]

    def _windows(self, ids: list[int]) -> list[list[int]]:
        return [self._tokens.opening + ids[part] + self._tokens.closing for part in self._cut(ids)]

    def _cut(self, ids: list[int]) -> list[slice]:
        special = len(self._tokens.opening) + len(self._tokens.closing)
        settings = self.entry.windows
        pieces = windows.cut(len(ids), special, settings)
        if len(pieces) > 1 and settings.sentences:
            pieces += windows.sentences(ids, self._tokens.stops, settings.whole - special)
        return pieces

    def _merge(self, pieces: list[Scores]) -> Scores:
        if len(pieces) == 1:
            return pieces[0]
        return windows.merge(np.stack(pieces), self.tree, self.entry.windows)


def _undecided(tree: LabelTree, thresholds: Sequence[Thresholds], margin: float) -> Band:
    if not thresholds:
        return never_exit(tree)
    low, high = np.full((2, len(tree.names)), 2, dtype=np.float32)
    factor = np.exp(margin)
    for label, column in zip(tree.thresholded, tree.thresholded_columns, strict=True):
        lines = [each[label] for each in thresholds]
        low[column] = min(lines) / (min(lines) + factor * (1 - min(lines)))
        # Telling sub-labels apart takes the full depth, however sure their parent is.
        if not tree.children(label):
            high[column] = max(lines) / (max(lines) + (1 - max(lines)) / factor)
    return Band(low, high)
