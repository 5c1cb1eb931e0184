"""What a scan keeps of each verdict."""

import hashlib
import json
from collections.abc import Callable, Iterable, Iterator
from dataclasses import asdict, dataclass
from importlib.metadata import version
from typing import NamedTuple

from umbrage.detect import Detector
from umbrage.detect.workers import map_in_order
from umbrage.results import Verdict


class Outcome(NamedTuple):
    """Plain data, so that it can go into the journal and between machines."""

    flagged: bool | None
    labels: list[str]
    status: str
    scores: list[float]
    """In the order of `Question.labels`. Empty for a row that was not scored."""
    policy: str | None = None
    words: list[str] | None = None


Assess = Callable[[Iterable[str]], Iterator[Outcome]]


@dataclass(frozen=True)
class Question:
    """What is asked about each text."""

    labels: tuple[str, ...]
    language: str | None = None
    explain: bool = False
    device: str = "cpu"

    def ask(self, detector: Detector, texts: Iterable[str]) -> Iterator[Outcome]:
        if not self.explain:
            return map(self._outcome, detector.check_many(texts, self.language))
        return map_in_order(
            lambda chunk: [self._explained(detector, text) for text in chunk],
            texts,
            detector.threads,
        )

    def fingerprint(self, detector: Detector) -> str:
        """Changes whenever an outcome could."""
        policy = detector.policy and detector.policy.model_dump(mode="json")
        facts = [version("umbrage"), detector.model.fingerprint, policy, asdict(self)]
        return hashlib.sha256(json.dumps(facts).encode()).hexdigest()

    def _explained(self, detector: Detector, text: str) -> Outcome:
        verdict, spans = detector.check_and_explain(text, self.language)
        words = dict.fromkeys(text[span.start : span.end] for span in spans)
        return self._outcome(verdict)._replace(words=list(words))

    def _outcome(self, verdict: Verdict) -> Outcome:
        scores = [verdict.scores[label] for label in self.labels]
        return Outcome(verdict.flagged, verdict.labels, verdict.status, scores, verdict.policy)
