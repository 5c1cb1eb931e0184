"""Published corpora that are one table each."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import TypeVar

from umbrage.data.corpora.records import Record
from umbrage.data.examples import Split
from umbrage.data.labelled.words import NO, YES, fold, listed
from umbrage.errors import UmbrageError
from umbrage.recipe.corpus import Corpus
from umbrage.tables import Column, Row, Table, open_table

Meaning = TypeVar("Meaning")

EDOS_CATEGORIES = {
    "threats": "1. threats, plans to harm and incitement",
    "derogation": "2. derogation",
    "animosity": "3. animosity",
    "prejudice": "4. prejudiced discussions",
}
EDOS_VECTORS = {
    "threats_of_harm": "1.1 threats of harm",
    "incitement": "1.2 incitement and encouragement of harm",
    "descriptive_attacks": "2.1 descriptive attacks",
    "emotive_attacks": "2.2 aggressive and emotive attacks",
    "dehumanising_attacks": "2.3 dehumanising attacks & overt sexual objectification",
    "casual_slurs": "3.1 casual use of gendered slurs, profanities, and insults",
    "gender_stereotypes": "3.2 immutable gender differences and gender stereotypes",
    "backhanded_compliments": "3.3 backhanded gendered compliments",
    "condescending_advice": "3.4 condescending explanations or unwelcome advice",
    "against_individuals": "4.1 supporting mistreatment of individual women",
    "against_groups": "4.2 supporting systemic discrimination against women as a group",
}
EDOS_NONE = "not sexist"
EDOS_LABELS = {"sexism": "sexist", **EDOS_CATEGORIES, **EDOS_VECTORS}
LTEDI_NONE = "Non-anti-LGBT+ content"
LTEDI_LABELS = {"homophobia": "Homophobic", "transphobia": "Transphobic"}
_UNHEALTHY = (
    *("antagonize", "condescending", "dismissive", "generalisation", "generalisation_unfair"),
    *("hostile", "sarcastic"),
)
_SPLITS: dict[str, Split] = {"train": "train", "dev": "dev", "test": "test"}
_ANSWERS = dict.fromkeys(sorted(YES), 1.0) | dict.fromkeys(sorted(NO), 0.0)


def read_edos(path: Path, _: Corpus) -> Iterator[Record]:
    """Kirk et al. 2023: sexist or not, 4 categories and 11 vectors."""
    names = ("rewire_id", "text", "split", "label_sexist", "label_category", "label_vector")
    classes = _classes(EDOS_LABELS, EDOS_NONE, "none")
    with open_table(path, expect=names) as table:
        id_, text, split, *levels = map(table.column, names)
        for row in table:
            held = [_meaning(table, row, level, classes) for level in levels]
            labels = {label: float(label in held) for label in EDOS_LABELS}
            yield Record(
                id_.text(row), text.text(row), labels, _meaning(table, row, split, _SPLITS)
            )


def read_ltedi(path: Path, _: Corpus) -> Iterator[Record]:
    """Chakravarthi et al. 2021: one split of the English, Tamil or mixed comments."""
    classes = _classes(LTEDI_LABELS, LTEDI_NONE)
    with open_table(path, expect=("category", "text")) as table:
        category, text = table.column("category"), table.text_column("text")
        for number, row in enumerate(table, 1):
            held = _meaning(table, row, category, classes)
            labels = {label: float(label == held) for label in LTEDI_LABELS}
            yield Record(str(number), text.text(row), labels)


def read_call_me_sexist(path: Path, _: Corpus) -> Iterator[Record]:
    """Samory et al. 2021."""
    names = ("id", "text", "sexist")
    with open_table(path, expect=names) as table:
        id_, text, sexist = map(table.column, names)
        for row in table:
            labels = {"sexism": _meaning(table, row, sexist, _ANSWERS)}
            yield Record(id_.text(row), text.text(row), labels)


def read_unhealthy_comments(path: Path, _: Corpus) -> Iterator[Record]:
    """Price et al. 2020: one split, with seven labels that may each hold."""
    with open_table(path, expect=("_unit_id", "comment")) as table:
        id_, text, *columns = map(table.column, ("_unit_id", "comment", *_UNHEALTHY))
        for row in table:
            labels = {
                label: _meaning(table, row, column, _ANSWERS)
                for label, column in zip(_UNHEALTHY, columns, strict=True)
                if column.text(row).strip()
            }
            yield Record(id_.text(row), text.text(row), labels)


def _classes(labels: Mapping[str, str], *nones: str) -> dict[str, str]:
    return {fold(word): label for label, word in labels.items()} | {
        fold(none): "" for none in nones
    }


def _meaning(table: Table, row: Row, column: Column, meanings: Mapping[str, Meaning]) -> Meaning:
    cell = column.text(row)
    if fold(cell) not in meanings:
        raise UmbrageError(
            f"{table.place(row)}: {listed([cell])} is not a value of '{column.name}'.\n"
            f"The corpus uses {listed(meanings)}."
        )
    return meanings[fold(cell)]
