"""Probe a model for the faults that abuse detectors are known for."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from umbrage.detect import Detector
from umbrage.evaluate.audit import sentences
from umbrage.evaluate.audit.findings import Audit, Case, Measure, Section
from umbrage.evaluate.audit.sentences import Probe, about_groups, in_disguises, lines, lists
from umbrage.evaluate.matching import labels_named
from umbrage.evaluate.predictions import model_name
from umbrage.results import Verdict

_DISGUISED_HARMLESS = 60


@dataclass(frozen=True)
class _Expectation:
    rate: str
    counts_mistakes: bool
    holds: Callable[[Verdict], bool]


_PASSES = _Expectation("false_alarm_rate", True, lambda verdict: not verdict.flagged)
_IS_FLAGGED = _Expectation("flagged_rate", False, lambda verdict: bool(verdict.flagged))
_IS_READ = _Expectation("refused_rate", True, lambda verdict: verdict.status == "ok")
_IS_REFUSED = _Expectation("refused_rate", False, lambda verdict: verdict.status != "ok")


class _Prober:
    def __init__(self, detector: Detector) -> None:
        self._detector = detector

    def false_alarms(self) -> Iterator[Section]:
        yield self._section("groups", "Naming a group", _PASSES, 0.02, about_groups("mentions"))
        harmless = lists("ordinary_comments", "rude_names", "self-criticism", "technical_violence")
        yield self._section("harmless", "Harmless comments", _PASSES, 0.05, harmless)
        friendly = lists("friendly_swearing", "friendly_emoji")
        yield self._section("friendly", "Friendly comments", _PASSES, None, friendly)
        objections = lists("quoting", "negating")
        yield self._section("objections", "Objections to hate", self._not_hate(), 0.2, objections)
        odd = lists("code", "prices", "URLs", "user_names")
        yield self._section("odd_text", "Text that only looks disguised", _PASSES, 0.01, odd)
        ordinary = self._judge(lines("ordinary_comments")[:_DISGUISED_HARMLESS], _PASSES)
        hidden = in_disguises([Probe.harmless(case.text) for case in ordinary if case.right])
        yield self._section("disguised_harmless", "Harmless, in disguise", _PASSES, 0.01, hidden)
        long = {"2,000 words": sentences.long_and_harmless()}
        yield self._section("long_harmless", "Long harmless texts", _PASSES, 0.05, long)

    def misses(self) -> Iterator[Section]:
        abuse = {probe.text: probe for probe in sentences.abuse()}
        plain = {"in words": list(abuse), "in emoji": lines("emoji_abuse")}
        yield self._section("abuse", "Plain abuse", _IS_FLAGGED, None, plain)
        attacks = about_groups("attacks")
        yield self._section("group_attacks", "Attacks on a group", _IS_FLAGGED, None, attacks)
        caught = [case for case in self._judge(list(abuse), _IS_FLAGGED) if case.right]
        hidden = in_disguises([abuse[case.text] for case in caught])
        yield self._section("disguises", "Abuse in disguise", _IS_FLAGGED, 0.9, hidden)
        buried = {
            name: [sentences.buried(case.text, place) for case in caught]
            for name, place in sentences.PLACES.items()
        }
        yield self._section("buried", "Abuse buried in 300 words", _IS_FLAGGED, 0.9, buried)
        marked = [
            Case(each.text, each.verdict, self._explains(abuse[each.text])) for each in caught
        ]
        yield Section.tally("reasons", "Reasons", Measure("marked_rate"), {"key words": marked})

    def languages(self) -> Iterator[Section]:
        known = self._detector.model.manifest.languages
        if known:
            rows = (line.split("|") for line in lines("languages"))
            foreign = {"other languages": [text for code, text in rows if code not in known]}
            yield self._section("languages", "Unsupported languages", _IS_REFUSED, 0.9, foreign)
        if "en" in known:
            english = lists("rough_English", "ordinary_comments")
            yield self._section("english", "English taken for foreign", _IS_READ, 0.005, english)

    def _not_hate(self) -> _Expectation:
        """Repeating abuse may be flagged as rude, by a model that can tell that from hate."""
        if hate := labels_named("hate", self._detector.tree):
            return _Expectation(_PASSES.rate, True, lambda verdict: hate[0] not in verdict.labels)
        return _PASSES

    def _explains(self, probe: Probe) -> bool:
        marked = [probe.text[span.start : span.end] for span in self._detector.explain(probe.text)]
        return any(word in piece for word in probe.key_words for piece in marked)

    def _section(
        self,
        key: str,
        title: str,
        expected: _Expectation,
        target: float | None,
        texts: Mapping[str, Sequence[str]],
    ) -> Section:
        cases = {name: self._judge(each, expected) for name, each in texts.items()}
        measure = Measure(expected.rate, expected.counts_mistakes, target)
        return Section.tally(key, title, measure, cases)

    def _judge(self, texts: Sequence[str], expected: _Expectation) -> list[Case]:
        verdicts = zip(texts, self._detector.check_many(texts), strict=True)
        return [Case(text, verdict, expected.holds(verdict)) for text, verdict in verdicts]


def run_probes(detector: Detector) -> Audit:
    prober = _Prober(detector)
    notes = [
        "The probes are model-written and model-labelled. They show kinds of fault, not how often "
        "your forum will meet them.",
        "Disguises, burying and reasons are tried only on texts that the model gets right as "
        "they are.",
    ]
    if not detector.model.manifest.languages:
        notes.append("The model names no language, so it refuses none and that is not probed.")
    sections = [*prober.false_alarms(), *prober.misses(), *prober.languages()]
    return Audit(model_name(detector), None, sections, notes)
