"""Don't Patronize Me (Pérez-Almendros et al. 2020), as SemEval-2022 Task 4 gave it out."""

import csv
import re
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from umbrage.data.corpora.locating import find_companion
from umbrage.data.corpora.records import Record
from umbrage.data.examples import Split
from umbrage.errors import UmbrageError
from umbrage.recipe.corpus import Corpus
from umbrage.tables import open_table

SPLIT_FILES: dict[Split, str] = {
    "train": "train_semeval_parids-labels.csv",
    "dev": "dev_semeval_parids-labels.csv",
}
_CATEGORIES = (
    *("unbalanced_power_relations", "shallow_solution", "presupposition", "authority_voice"),
    *("metaphors", "compassion", "the_poorer_the_merrier"),
)
_COUNTRIES = {
    **{"au": "Australia", "bd": "Bangladesh", "ca": "Canada", "gb": "United Kingdom"},
    **{"gh": "Ghana", "hk": "Hong Kong", "ie": "Ireland", "in": "India", "jm": "Jamaica"},
    **{"ke": "Kenya", "lk": "Sri Lanka", "my": "Malaysia", "ng": "Nigeria", "nz": "New Zealand"},
    **{"ph": "Philippines", "pk": "Pakistan", "sg": "Singapore", "tz": "Tanzania"},
    **{"us": "United States", "za": "South Africa"},
}
_DISCLAIMER_LINES = 4
_PATRONISING = {"0": 0.0, "1": 0.0, "2": 1.0, "3": 1.0, "4": 1.0}


def read_patronising(path: Path, _: Corpus) -> Iterator[Record]:
    """The paragraphs of train and dev, in the order of the official lists."""
    paragraphs = {}
    for id_, _article, *paragraph, grade in _rows(path, 6, _DISCLAIMER_LINES):
        if grade.strip() not in _PATRONISING:
            raise _not_official(f"{path}: paragraph {id_} has a label that is not 0 to 4")
        paragraphs[id_.strip()] = (paragraph, _PATRONISING[grade.strip()])
    for split, name in SPLIT_FILES.items():
        with open_table(find_companion(path, name), expect=("par_id", "label")) as table:
            ids, lists = table.column("par_id"), table.column("label")
            for row in table:
                id_, flags = ids.text(row).strip(), re.findall(r"\b[01]\b", lists.text(row))
                if id_ not in paragraphs:
                    raise _not_official(f"{table.place(row)}: {path.name} has no paragraph {id_}")
                if len(flags) != len(_CATEGORIES):
                    raise _not_official(f"{table.place(row)}: the label is not seven 0s and 1s")
                paragraph, patronising = paragraphs[id_]
                labels = dict(zip(_CATEGORIES, map(float, flags), strict=True))
                yield _record(id_, paragraph, {"patronising": patronising, **labels}, split)


def read_patronising_test(path: Path, _: Corpus) -> Iterator[Record]:
    """`task4_test.tsv`, which has no labels."""
    for id_, _article, *paragraph in _rows(path, 5):
        yield _record(id_, paragraph, {}, "test")


def _record(id_: str, paragraph: list[str], labels: dict[str, float], split: Split) -> Record:
    keyword, country, text = paragraph
    columns = {"keyword": keyword, "country": _COUNTRIES.get(country.strip().lower(), country)}
    return Record(id_, text, labels, split, columns)


def _rows(path: Path, width: int, skipped: int = 0) -> Iterator[list[str]]:
    with path.open(encoding="utf-8-sig", newline="") as file:
        reader = csv.reader(islice(file, skipped, None), delimiter="\t")
        try:
            for cells in reader:
                if not "".join(cells).strip():
                    continue
                if not "".join(cells[width:]).strip():
                    del cells[width:]
                # After a quote that is never closed, the next rows would be read as text.
                if len(cells) != width or re.search(r"\n\S+\t\S+\t", cells[4]):
                    line = reader.line_num + skipped
                    raise _not_official(f"{path}, line {line}: the row is not {width} cells")
                yield cells
        except (UnicodeDecodeError, csv.Error) as error:
            raise _not_official(f"{path} is not tab-separated UTF-8 text") from error


def _not_official(fault: str) -> UmbrageError:
    return UmbrageError(f"{fault}.\nUse the files as their authors gave them out.")
