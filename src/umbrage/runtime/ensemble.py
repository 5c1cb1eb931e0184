"""Make one set of scores of several members'. Rules take [members, texts, labels]."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np

from umbrage.bundle.ensemble import Ensemble
from umbrage.labels import ROOT, LabelTree, Scores
from umbrage.runtime.member import Evidence, MemberScorer

# Enough of the mean probability to break a tie, and too little to outweigh a vote.
_TIE_BREAK = 1e-3


def average(scores: Scores, ensemble: Ensemble, _: LabelTree) -> Scores:
    weights = np.array(ensemble.weights or [1] * len(scores), dtype=np.float32)
    return np.asarray((scores * weights[:, None, None]).sum(0) / weights.sum())


def vote(scores: Scores, ensemble: Ensemble, tree: LabelTree) -> Scores:
    """The share of the votes. Ties go to the mean probability."""
    blend = (1 - _TIE_BREAK) * _ballots(scores, tree) + _TIE_BREAK * scores
    return average(blend.astype(np.float32), ensemble, tree)


def most_confident(scores: Scores, _: Ensemble, tree: LabelTree) -> Scores:
    """For each text, the member that is surest of its answer.

    Where top-level labels are independent, each is a question of its own.
    """
    if ROOT in tree.exclusive:
        classes = tree.columns([name for name in tree.names if not tree.children(name)])
        sureness = np.broadcast_to(scores[..., classes].max(-1, keepdims=True), scores.shape)
    else:
        sureness = abs(scores[..., _outermost(tree)] - 0.5)
    return np.take_along_axis(scores, sureness.argmax(0)[None], axis=0).squeeze(0)


def by_label(scores: Scores, ensemble: Ensemble, tree: LabelTree) -> Scores:
    """Each top-level label, with those below it, from a member of its own."""
    speakers = [ensemble.labels.index(name.partition("/")[0]) for name in tree.names]
    return scores[speakers, :, np.arange(len(speakers))].T


RULES: dict[str, Callable[[Scores, Ensemble, LabelTree], Scores]] = {
    rule.__name__: rule for rule in (average, vote, most_confident, by_label)
}


def combine(ensemble: Ensemble | str, scores: Mapping[str, Scores], tree: LabelTree) -> Scores:
    """From each member's [texts, labels], by name."""
    if isinstance(ensemble, str):
        return scores[ensemble]
    parts = np.stack([combine(member, scores, tree) for member in ensemble.members])
    return RULES[ensemble.rule](parts, ensemble, tree)


def _outermost(tree: LabelTree) -> list[int]:
    return tree.columns([tree.lineage(name)[0] for name in tree.names])


def _ballots(scores: Scores, tree: LabelTree) -> Scores:
    """1 for each label that a member would give. A vote for a sub-label counts for its parents."""
    ballots = (scores >= 0.5).astype(np.float32)
    for parent in tree.exclusive:
        rivals = tree.children(parent)
        if not rivals or (parent != ROOT and tree.is_exclusive(parent)):
            continue
        ends = [end for rival in rivals for end in _finest_classes(rival, tree)]
        best = np.array(tree.columns(ends))[scores[..., tree.columns(ends)].argmax(-1)]
        below = tree.columns([*{name for end in ends for name in tree.lineage(end)}])
        held = 1 if parent == ROOT else ballots[..., tree.columns([parent])]
        ballots[..., below] = held * tree.ancestry().T[:, below][best]
    return ballots


def _finest_classes(name: str, tree: LabelTree) -> list[str]:
    children = tree.children(name) if name in tree.exclusive else []
    return [end for child in children for end in _finest_classes(child, tree)] or [name]


class EnsembleScorer:
    def __init__(self, ensemble: Ensemble, members: Sequence[MemberScorer]) -> None:
        self._ensemble = ensemble
        self._members = {member.entry.name: member for member in members}
        self._tree = members[0].tree
        self.normaliser = members[0].normaliser

    def score_many(self, texts: list[str]) -> list[Scores]:
        if not texts:
            return []
        scores = {name: np.stack(each.score_many(texts)) for name, each in self._members.items()}
        return list(combine(self._ensemble, scores, self._tree))

    def evidence(self, text: str) -> Evidence:
        found = {name: member.evidence(text) for name, member in self._members.items()}
        scores = {name: evidence.scores[None] for name, evidence in found.items()}

        def locate() -> list[tuple[int, int]]:
            return max((evidence.places for evidence in found.values()), key=len)

        def weigh() -> Scores:
            return self._by_character(found, len(text))[[start for start, _ in locate()]]

        return Evidence(combine(self._ensemble, scores, self._tree)[0], weigh, locate)

    def _by_character(self, found: Mapping[str, Evidence], length: int) -> Scores:
        """Members cut a text into different tokens, so their evidence is averaged by character."""
        columns = self._tree.thresholded_columns
        characters = {}
        for name, evidence in found.items():
            characters[name] = np.zeros((length, len(self._tree.names)), dtype=np.float32)
            for (start, end), weights in zip(evidence.places, evidence.weights, strict=True):
                characters[name][start:end, columns] = weights
        return combine(_averaging(self._ensemble), characters, self._tree)[:, columns]


def _averaging(ensemble: Ensemble) -> Ensemble:
    """The same members, with an average in the place of each vote or choice."""
    members = tuple(
        member if isinstance(member, str) else _averaging(member) for member in ensemble.members
    )
    rule = "by_label" if ensemble.rule == "by_label" else "average"
    return ensemble.model_copy(update={"rule": rule, "members": members})
