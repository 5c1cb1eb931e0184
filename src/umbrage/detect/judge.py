"""Reach the verdict on one text."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from umbrage.bundle import Manifest
from umbrage.detect.decision import Decision
from umbrage.detect.explanation import mark_words
from umbrage.detect.language import LanguageGuard, latin_part
from umbrage.detect.policy import Policy, Terms, discount_allowed
from umbrage.labels import Scores
from umbrage.results import Span, Verdict
from umbrage.runtime import Scorer

POLICY_LABEL = "policy"


class _Reading(NamedTuple):
    typed: str
    scored: str
    """What the model is given. Each character is where it was typed."""
    supported: bool


class Judge:
    def __init__(self, manifest: Manifest, scorer: Scorer, policy: Policy | None) -> None:
        self._tree = manifest.task
        self._scorer = scorer
        self._languages = LanguageGuard(manifest.languages, scorer.normaliser.lexicon)
        self._by_model = Decision(self._tree, manifest.thresholds)
        self._has_policy = policy is not None
        policy = policy or Policy()
        thresholds = manifest.thresholds | policy.thresholds
        self._by_thresholds = Decision(self._tree, thresholds)
        # Ignoring a label ignores its kinds too.
        ignored = [
            name for name in self._tree.names if {*self._tree.lineage(name)} & {*policy.ignore}
        ]
        self._by_policy = Decision(self._tree, thresholds, ignored)
        self._flag_terms = Terms(policy.flag, scorer.normaliser)
        self._allowed_terms = Terms(policy.allow, scorer.normaliser)

    def verdicts(self, texts: list[str], language: str | None) -> list[Verdict]:
        readings = [self._read(text, language) for text in texts if _has_content(text)]
        rows = self._scorer.score_many([reading.scored for reading in readings])
        found = map(self._decide, readings, rows)
        return [next(found) if _has_content(text) else self._empty() for text in texts]

    def explained(self, text: str, language: str | None) -> tuple[Verdict, list[Span]]:
        if not _has_content(text):
            return self._empty(), []
        reading = self._read(text, language)
        evidence = self._scorer.evidence(reading.scored)
        verdict = self._decide(reading, evidence.scores)
        if not verdict.labels:
            return verdict, []
        if allowed := self._allowed_characters(text):
            evidence.weights[[start in allowed for start, _ in evidence.places]] = 0
        spans = mark_words(text, evidence, self._tree, verdict.labels)
        spans += [Span(start, end, POLICY_LABEL, 1.0) for start, end in self._flagged_places(text)]
        return verdict, sorted(spans, key=lambda span: (span.start, span.end))

    def _read(self, text: str, language: str | None) -> _Reading:
        supported = self._languages.supports(text, language)
        # To a model, a script that it does not know is noise, and noise can score as abuse.
        return _Reading(text, text if supported else latin_part(text), supported)

    def _empty(self) -> Verdict:
        return Verdict(dict.fromkeys(self._tree.names, 0.0), [], False, "empty")

    def _decide(self, reading: _Reading, row: Scores) -> Verdict:
        scores = self._named(row)
        labels = self._by_model.labels(scores)
        verdict = Verdict(scores, labels, self._by_model.flags(labels), "ok")
        if self._has_policy:
            verdict = self._apply_policy(reading, row, verdict)
        if reading.supported:
            return verdict
        return replace(verdict, flagged=verdict.flagged or None, status="unsupported_language")

    def _apply_policy(self, reading: _Reading, row: Scores, verdict: Verdict) -> Verdict:
        text, scores, steps = reading.typed, verdict.scores, {}
        if allowed := list(self._allowed_terms.find(text)):
            scores = self._named(
                discount_allowed(reading.scored, allowed, row, self._scorer.score_many, self._tree)
            )
            steps[f"allow: {text[slice(*allowed[0])]}"] = self._by_model.labels(scores)
        steps["thresholds"] = self._by_thresholds.labels(scores)
        steps["ignore"] = self._by_policy.labels(scores)
        labels, rule = verdict.labels, None
        for step, after in steps.items():
            if after != labels:
                labels, rule = after, step
        flagged = self._by_policy.flags(labels)
        if places := self._flagged_places(text):
            labels, flagged, rule = (
                [*labels, POLICY_LABEL],
                True,
                f"flag: {text[slice(*places[0])]}",
            )
        return Verdict(scores, labels, flagged, "ok", rule)

    def _flagged_places(self, text: str) -> list[tuple[int, int]]:
        """Flagged terms, but for those inside an allowed phrase."""
        places = list(self._flag_terms.find(text))
        allowed = self._allowed_characters(text) if places else set()
        return [place for place in places if not allowed.issuperset(range(*place))]

    def _allowed_characters(self, text: str) -> set[int]:
        return {at for place in self._allowed_terms.find(text) for at in range(*place)}

    def _named(self, row: Scores) -> dict[str, float]:
        return dict(zip(self._tree.names, row.astype(np.float64).round(6).tolist(), strict=True))


def _has_content(text: str) -> bool:
    return bool(text) and not text.isspace()
