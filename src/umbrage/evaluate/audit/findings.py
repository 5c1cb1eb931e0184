"""What an audit reports."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from umbrage.evaluate.bootstrap import Estimate
from umbrage.evaluate.metrics import proportion
from umbrage.evaluate.plain import plain
from umbrage.results import Verdict

_EXAMPLES = 3


@dataclass(frozen=True)
class Case:
    text: str
    verdict: Verdict
    right: bool


@dataclass(frozen=True)
class Measure:
    """What a section's rates count, and what they should be."""

    name: str
    counts_mistakes: bool = False
    target: float | None = None
    """Mistakes should stay under it; successes should reach it."""

    def meets(self, rate: float) -> bool | None:
        if self.target is None or math.isnan(rate):
            return None
        return rate < self.target if self.counts_mistakes else rate >= self.target

    @property
    def title(self) -> str:
        return self.name.replace("_", " ").capitalize()

    @property
    def aim(self) -> str:
        if self.target is None:
            return ""
        return f"{'under' if self.counts_mistakes else 'at least'} {100 * self.target:g}%"


@dataclass(frozen=True)
class Failure:
    text: str
    labels: list[str]
    status: str


@dataclass(frozen=True)
class Finding:
    name: str
    cases: int
    count: int
    rate: Estimate
    not_checked: int
    """Cases with the status `unsupported_language`. They are judged by their labels."""
    meets_target: bool | None
    failures: list[Failure]
    """A few, spread over all that there were."""


@dataclass(frozen=True)
class Section:
    key: str
    title: str
    measure: Measure
    findings: list[Finding]

    @classmethod
    def tally(
        cls, key: str, title: str, measure: Measure, groups: dict[str, list[Case]]
    ) -> "Section":
        return cls(key, title, measure, [_finding(*group, measure) for group in groups.items()])


@dataclass(frozen=True)
class Audit:
    model: str
    suite: str | None
    """None for our own probes."""
    sections: list[Section]
    notes: list[str]

    def __getitem__(self, key: str) -> dict[str, Finding]:
        """A section's findings by name."""
        section = {section.key: section for section in self.sections}[key]
        return {finding.name: finding for finding in section.findings}

    def as_dict(self) -> dict[str, Any]:
        sections = {
            section.key: {
                name: {
                    "cases": finding.cases,
                    "count": finding.count,
                    **plain({section.measure.name: finding.rate}),
                    "target": section.measure.target,
                    "meets_target": finding.meets_target,
                    "not_checked": finding.not_checked,
                    "failures": plain(finding.failures),
                }
                for name, finding in self[section.key].items()
            }
            for section in self.sections
        }
        return {"model": self.model, "suite": self.suite, **sections, "notes": self.notes}


def _finding(name: str, cases: Sequence[Case], measure: Measure) -> Finding:
    wrong = [case for case in cases if not case.right]
    count = len(wrong) if measure.counts_mistakes else len(cases) - len(wrong)
    rate = proportion(count, len(cases))
    shown = wrong[:: max(1, len(wrong) // _EXAMPLES)][:_EXAMPLES]
    return Finding(
        name,
        len(cases),
        count,
        rate,
        sum(case.verdict.status == "unsupported_language" for case in cases),
        measure.meets(rate.value),
        [Failure(case.text, case.verdict.labels, case.verdict.status) for case in shown],
    )
