"""Our labels under Perspective's names, and our scores on its scale."""

import re

from umbrage.detect import Detector
from umbrage.evaluate.balanced import UNFITTED, balanced_score
from umbrage.results import Verdict
from umbrage.serve.ranking import Ranking

_VARIANT = re.compile(r"(_EXPERIMENTAL|_FAST)?(@\d{1,9})?$")
# Callers act above 0.8.
_LEAST_WHEN_FLAGGED = 0.81


class Attributes:
    def __init__(self, detector: Detector, ranking: Ranking) -> None:
        self._ranking = ranking
        self._thresholds = detector.thresholds
        self._balances = detector.model.manifest.balances
        self.labels = {
            re.sub(r"\W+", "_", label).upper(): label for label in detector.tree.thresholded
        }
        if "HATE" in self.labels:
            self.labels.setdefault("IDENTITY_ATTACK", self.labels["HATE"])

    def label(self, attribute: str) -> str | None:
        name = attribute.upper()
        return self.labels.get(name) or self.labels.get(_VARIANT.sub("", name))

    def score(self, verdict: Verdict, label: str) -> float:
        """The scale is tied to the threshold in force, so a policy or `calibrate` moves it too."""
        score = 0.0
        if label in self._ranking.in_force:
            balance = self._balances.get(label, UNFITTED)
            score = balanced_score(verdict.scores[label], self._thresholds[label], balance)
        # Most callers ask for nothing else, so polite hate or a calm threat must show here.
        if verdict.flagged and label == self.labels.get("TOXICITY"):
            margin = self._ranking.margin(verdict)
            score = max(score, _LEAST_WHEN_FLAGGED + (1 - _LEAST_WHEN_FLAGGED) * margin)
        return round(score, 6)
