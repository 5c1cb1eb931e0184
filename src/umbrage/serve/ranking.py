"""How bad a text is and how sure that is, on one scale for labels with different thresholds."""

from typing import NamedTuple

from umbrage.detect import Detector
from umbrage.results import Verdict

ALL, FLAGGED, UNCHECKED = ":all", ":flagged", ":unchecked"


class Place(NamedTuple):
    """Where a comment stands in one view of the queue."""

    view: str
    """A top-level label, or ALL, FLAGGED or UNCHECKED."""
    margin: float


class Ranking:
    """A margin runs from -1 at a score of 0, through 0 at the threshold, to 1 at a score of 1."""

    def __init__(self, detector: Detector) -> None:
        tree = detector.tree
        ignored = set(detector.policy.ignore if detector.policy else ())
        self._thresholds = detector.thresholds
        self.in_force = [
            name for name in tree.thresholded if ignored.isdisjoint(tree.lineage(name))
        ]
        self.flagging = [name for name in self.in_force if name not in tree.unflagged]

    def margin(self, verdict: Verdict) -> float:
        """That of the worst label. A text that could not be judged is as doubtful as any can be."""
        if verdict.flagged is None:
            return 0.0
        if verdict.flagged:
            # The policy's own label has no score.
            given = [name for name in verdict.labels if name in self.flagging]
            certain = any(name not in verdict.scores for name in verdict.labels)
            return 1.0 if certain else max(self._margin(verdict, name) for name in given)
        return max((self._margin(verdict, name) for name in self.flagging), default=-1.0)

    def places(self, verdict: Verdict) -> list[Place]:
        if verdict.status == "empty":
            return []
        views = {True: [ALL, FLAGGED], None: [ALL, UNCHECKED], False: [ALL]}[verdict.flagged]
        overall = self.margin(verdict)
        return [Place(view, overall) for view in views] + [
            Place(name, self._margin(verdict, name) if name in verdict.scores else overall)
            for name in verdict.labels
            if "/" not in name
        ]

    def _margin(self, verdict: Verdict, label: str) -> float:
        score, threshold = verdict.scores[label], self._thresholds[label]
        room = 1 - threshold if score > threshold else threshold
        return (score - threshold) / room
