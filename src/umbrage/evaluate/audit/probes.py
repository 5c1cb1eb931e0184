"""Probe a model for the faults that abuse detectors are known for."""

from collections.abc import Callable, Iterator, Mapping, Sequence

from umbrage.detect import Detector
from umbrage.evaluate.audit import sentences
from umbrage.evaluate.audit.disguises import DISGUISES, disguise
from umbrage.evaluate.audit.findings import Audit, Case, Measure, Section
from umbrage.evaluate.audit.sentences import Probe, about_groups, lines
from umbrage.evaluate.audit.suite import hate_label
from umbrage.evaluate.matching import FLAGGED
from umbrage.evaluate.predictions import model_name
from umbrage.results import Verdict

_DISGUISED_HARMLESS = 60
_MEANINGS: dict[str, tuple[bool, Callable[[Verdict], bool]]] = {
    # For each rate: whether it counts mistakes, and which verdicts are right.
    "false_alarm_rate": (True, lambda verdict: not verdict.flagged),
    "flagged_rate": (False, lambda verdict: bool(verdict.flagged)),
    "noticed_rate": (False, lambda verdict: verdict.status == "unsupported_language"),
    "refused_rate": (True, lambda verdict: verdict.status != "unsupported_language"),
}


def run_probes(detector: Detector) -> Audit:
    prober = _Prober(detector)
    notes = [
        "The probes are English, model-written and model-labelled. They show kinds of fault, "
        "not how often your forum will meet them.",
        "Disguises, burying and reasons are tried only on texts that the model gets right as "
        "they are.",
    ]
    if not detector.model.manifest.languages:
        notes.append("The model names no language, so it refuses none and that is not probed.")
    sections = [*prober.false_alarms(), *prober.misses(), *prober.languages()]
    return Audit(model_name(detector), None, sections, notes)


class _Prober:
    def __init__(self, detector: Detector) -> None:
        self._detector = detector

    def false_alarms(self) -> Iterator[Section]:
        def section(
            key: str, title: str, target: float | None, texts: Mapping[str, Sequence[str]]
        ) -> Section:
            return self._section(key, title, "false_alarm_rate", target, texts)

        yield section("groups", "Naming a group", 0.02, about_groups("group_mentions"))
        kinds = {
            "ordinary comments": lines("ordinary"),
            "names that hold a rude word": lines("rude_names"),
            "self-criticism": lines("self_criticism"),
            "technical violence": lines("technical"),
        }
        yield section("harmless", "Harmless comments", 0.05, kinds)
        kinds = {"friendly swearing": lines("swearing"), "friendly emoji": lines("friendly_emoji")}
        yield section("friendly", "Friendly comments", None, kinds)
        yield self._objections()
        kinds = {
            name.replace("_", " "): lines(name) for name in ("code", "prices", "URLs", "user_names")
        }
        yield section("odd_text", "Text that only looks disguised", 0.01, kinds)
        ordinary = lines("ordinary")[:_DISGUISED_HARMLESS]
        passed = [case.text for case in self._judge(ordinary, "false_alarm_rate") if case.right]
        # The longest word stands in for the one that an abuser would hide.
        hidden = _disguised(
            [Probe(text, [max(text.split(), key=len).strip(".,?!")]) for text in passed]
        )
        yield section("disguised_harmless", "Harmless comments in disguise", 0.01, hidden)
        long = {"2,000 words": sentences.long_and_harmless()}
        yield section("long_harmless", "Long harmless texts", 0.05, long)

    def misses(self) -> Iterator[Section]:
        abuse = sentences.abuse()
        plain = {
            "in words": self._judge([each.text for each in abuse], "flagged_rate"),
            "in emoji": self._judge(lines("emoji_abuse"), "flagged_rate"),
        }
        yield Section.tally("abuse", "Plain abuse", Measure("flagged_rate"), plain)
        attacks = about_groups("group_attacks")
        yield self._section("group_attacks", "Attacks on a group", "flagged_rate", None, attacks)
        found = [
            (each, case) for each, case in zip(abuse, plain["in words"], strict=True) if case.right
        ]
        hidden = _disguised([each for each, _ in found])
        yield self._section("disguises", "Abuse in disguise", "flagged_rate", 0.9, hidden)
        buried = {
            name: [sentences.buried(each.text, place) for each, _ in found]
            for name, place in sentences.PLACES.items()
        }
        yield self._section("buried", "Abuse buried in 300 words", "flagged_rate", 0.9, buried)
        reasons = [Case(each.text, case.verdict, self._explains(each)) for each, case in found]
        yield Section.tally(
            "reasons", "Reasons", Measure("marked_rate"), {"a key word is marked": reasons}
        )

    def languages(self) -> Iterator[Section]:
        known = self._detector.model.manifest.languages
        if not known:
            return
        rows = (line.split("|") for line in lines("languages"))
        foreign = {"other languages": [text for code, text in rows if code not in known]}
        yield self._section("languages", "Other languages", "noticed_rate", 0.9, foreign)
        if "en" in known:
            english = {
                "short, misspelt or emoji": lines("rough_english"),
                "ordinary": lines("ordinary"),
            }
            title = "English taken for another language"
            yield self._section("english", title, "refused_rate", 0.005, english)

    def _objections(self) -> Section:
        """Repeating abuse may be flagged as rude, but it is not hate."""
        hate = hate_label(self._detector)
        cases = {
            name: [
                case
                if hate == FLAGGED
                else Case(case.text, case.verdict, hate not in case.verdict.labels)
                for case in self._judge(lines(name), "false_alarm_rate")
            ]
            for name in ("quoting", "negating")
        }
        measure = Measure("false_alarm_rate", counts_mistakes=True, target=0.2)
        return Section.tally("objections", "Objections taken for hate", measure, cases)

    def _explains(self, abuse: Probe) -> bool:
        marked = [abuse.text[span.start : span.end] for span in self._detector.explain(abuse.text)]
        return any(word in piece for word in abuse.key_words for piece in marked)

    def _section(
        self,
        key: str,
        title: str,
        rate: str,
        target: float | None,
        texts: Mapping[str, Sequence[str]],
    ) -> Section:
        cases = {name: self._judge(each, rate) for name, each in texts.items()}
        return Section.tally(key, title, Measure(rate, _MEANINGS[rate][0], target), cases)

    def _judge(self, texts: Sequence[str], rate: str) -> list[Case]:
        _, is_right = _MEANINGS[rate]
        verdicts = zip(texts, self._detector.check_many(texts), strict=True)
        return [Case(text, verdict, is_right(verdict)) for text, verdict in verdicts]


def _disguised(texts: Sequence[Probe]) -> dict[str, list[str]]:
    """Each text twice: with its key words hidden, and with every word hidden."""
    return {
        name: [
            hidden
            for each in texts
            for hidden in dict.fromkeys(
                disguise(name, each.text, only) for only in (each.key_words, None)
            )
            if hidden != each.text
        ]
        for name in DISGUISES
    }
