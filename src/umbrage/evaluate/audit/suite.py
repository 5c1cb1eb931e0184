"""Run a suite of functional tests in the format of HateCheck (Röttger et al. 2021)."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from umbrage.data.labelled import words
from umbrage.data.labelled.words import fold, listed
from umbrage.detect import Detector
from umbrage.errors import UmbrageError
from umbrage.evaluate.audit.findings import Audit, Case, Measure, Section
from umbrage.evaluate.matching import FLAGGED, labels_named, resolve
from umbrage.evaluate.predictions import model_name
from umbrage.evaluate.selection import count_rows
from umbrage.tables import Hints, open_table

_ACCURACY = Measure("accuracy")
_GOLD = {True: "hateful", False: "non-hateful"}


@dataclass(frozen=True)
class _Test:
    text: str
    hateful: bool
    functionality: str
    group: str


def run_suite(
    path: Path, detector: Detector, label: str | None, language: str | None, hints: Hints | None
) -> Audit:
    label = label or next(iter(labels_named("hate", detector.tree)), FLAGGED)
    (labels,) = resolve(label, [detector.tree], "--label")
    sign = "any flag" if label == FLAGGED else f"the label '{label}'"
    notes = [f"The model's answer counts as hateful when it has {sign}; --label changes that."]
    tests = _read(path, hints, notes)
    cases = []
    verdicts = detector.check_many((test.text for test in tests), language)
    for test, verdict in zip(tests, verdicts, strict=True):
        found = any(f"{a}/".startswith(f"{b}/") for a in verdict.labels for b in labels)
        cases.append(Case(test.text, verdict, found == test.hateful))

    def by(names: Iterable[str]) -> dict[str, list[Case]]:
        groups: dict[str, list[Case]] = {}
        spelling: dict[str, str] = {}
        for name, case in zip(names, cases, strict=True):
            if name:
                groups.setdefault(spelling.setdefault(fold(name), name), []).append(case)
        return groups

    tables = [
        ("overall", "Overall", {"all": cases, **by(_GOLD[test.hateful] for test in tests)}),
        ("functionalities", "By functionality", by(test.functionality for test in tests)),
        ("groups", "By group", by(test.group for test in tests)),
    ]
    sections = [Section.tally(key, title, _ACCURACY, rows) for key, title, rows in tables if rows]
    harmless = by("" if test.hateful else test.group for test in tests)
    if harmless:
        alarms = Measure("false_alarm_rate", counts_mistakes=True)
        sections.append(
            Section.tally("group_false_alarms", "Non-hateful cases, by group", alarms, harmless)
        )
    return Audit(model_name(detector), path.name, sections, notes)


def _read(path: Path, hints: Hints | None, notes: list[str]) -> list[_Test]:
    with open_table(
        path, expect=["test_case", "functionality", "label_gold"], hints=hints
    ) as table:
        functionality, gold = table.find("functionality"), table.find("label_gold", "label")
        if not functionality or not gold:
            raise UmbrageError(
                f"{table.name} has no column '{'label_gold' if functionality else 'functionality'}'"
                f" (columns: {listed(table.columns)}).\nA suite has functionality, test_case, "
                "label_gold and, optionally, target_ident. For other files, use `umbrage evaluate`."
            )
        text = table.text_column("test_case" if table.find("test_case") else None)
        group = table.find("target_ident", "group")
        tests, incomplete = [], 0
        for row in table:
            value = fold(gold.text(row))
            if value in words.UNDECIDED or not text.text(row).strip():
                incomplete += 1
                continue
            hateful = value in words.YES or words.meaning(value) == "hate"
            if not hateful and not words.fine_classes([value], gold.name):
                raise UmbrageError(
                    f"{table.place(row)}: {gold.name} is {listed([value])}.\n"
                    "Write hateful or non-hateful."
                )
            target = group.text(row).strip() if group else ""
            target = "" if fold(target) in words.UNDECIDED else target
            tests.append(_Test(text.text(row), hateful, functionality.text(row).strip(), target))
        notes += table.notes
    if not tests:
        raise UmbrageError(f"{path} has no case with both a text and a label.\nAdd some.")
    if incomplete:
        notes.append(f"Left out for having no text or no label: {count_rows(incomplete)}.")
    return tests
