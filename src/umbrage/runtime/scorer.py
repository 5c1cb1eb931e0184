"""What the detector needs of a model, whether it is one network or several."""

from collections.abc import Callable, Sequence
from typing import Protocol

import numpy as np

from umbrage.bundle import ModelFolder
from umbrage.errors import UmbrageError
from umbrage.labels import Scores
from umbrage.runtime.ensemble import EnsembleScorer
from umbrage.runtime.member import Evidence, MemberScorer, Thresholds
from umbrage.text import Normaliser

__all__ = ["Evidence", "Scorer", "load_scorer"]

# CPUs round differently, and requantising at every layer magnifies that a little.
_REFERENCE_TOLERANCE = 0.15


class Scorer(Protocol):
    normaliser: Normaliser

    def score_many(self, texts: list[str]) -> list[Scores]:
        """For each text, one score for each label of the tree."""

    def evidence(self, text: str) -> Evidence: ...


def load_scorer(
    model: ModelFolder,
    thresholds: Sequence[Thresholds],
    make_member: Callable[..., MemberScorer] = MemberScorer,
) -> Scorer:
    ensemble = model.manifest.whole_ensemble
    # The thresholds are the ensemble's, so they cannot tell one of its members when to stop.
    thresholds = () if ensemble else thresholds
    members = [
        make_member(model.member_files(entry.name), entry, model.manifest.task, thresholds)
        for entry in model.manifest.members
    ]
    for member in members:
        _check_references(model, member)
    return EnsembleScorer(ensemble, members) if ensemble else members[0]


def _check_references(model: ModelFolder, member: MemberScorer) -> None:
    for reference in member.entry.references:
        (scores,) = member.score_in_full([reference.text])
        if len(scores) != len(reference.scores) or not np.allclose(
            scores, reference.scores, atol=_REFERENCE_TOLERANCE
        ):
            raise UmbrageError(
                f"The model {model.path} does not give the scores here that it gave when it was "
                "made, so its verdicts cannot be trusted.\n"
                "Install another version of onnxruntime, or train the model again."
            )
