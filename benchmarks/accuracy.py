"""Accuracy of the graph that ships, with early exit and without.

Use --split dev to choose settings: it reads no test split, and DynaHate stands in for HateCheck.
"""

from collections.abc import Iterable, Iterator
from pathlib import Path

import pandas as pd
from sklearn.metrics import f1_score, roc_auc_score

from benchmarks import common
from umbrage.data.corpora.open_corpora import VECTORS
from umbrage.detect import Detector
from umbrage.runtime import load_scorer

Figures = Iterator[tuple[str, float]]
_GROUP_LABELS = {
    "women": "sexism",
    "gay people": "homophobia",
    "trans people": "transphobia",
    "black people": "racism",
    "Muslims": "religious_hate",
    "immigrants": "xenophobia",
    "disabled people": "ableism",
}


def judged(detector: Detector, texts: pd.Series) -> pd.DataFrame:
    """Each label's score, whether it is listed (as `is_LABEL`), and `flagged`."""
    rows = (
        verdict.scores
        | {f"is_{label}": label in verdict.labels for label in detector.tree.top_level}
        | {"flagged": bool(verdict.flagged)}
        for verdict in detector.check_many(texts)
    )
    return pd.DataFrame(rows, index=texts.index)


def macro_f1(truth: Iterable[object], predicted: Iterable[object]) -> float:
    return f1_score(truth, predicted, average="macro")


def edos(detector: Detector, data: Path, split: str) -> Figures:
    posts = common.edos(data, split)
    found = judged(detector, posts.text)
    sexist = posts.label_sexist == "sexist"
    yield "EDOS A (sexist or not), macro-F1", macro_f1(sexist, found.is_sexism)
    vectors = posts.label_vector[sexist].str[:3].map(VECTORS)
    categories = vectors.str.rpartition("/")[0]
    for task, truth in (("B (category)", categories), ("C (vector)", vectors)):
        predicted = found.loc[sexist, sorted(set(truth))].idxmax(axis="columns")
        yield f"EDOS {task}, macro-F1", macro_f1(truth, predicted)


def hatecheck(detector: Detector, data: Path) -> Figures:
    cases = pd.read_csv(data / "hatecheck" / "test_suite_cases.csv")
    found = judged(detector, cases.test_case)
    hateful = cases.label_gold == "hateful"
    right = found.is_hate == hateful
    yield "HateCheck, accuracy of `hate`", right.mean()
    yield "HateCheck, hateful cases", right[hateful].mean()
    yield "HateCheck, harmless cases", right[~hateful].mean()
    for group, label in _GROUP_LABELS.items():
        own = found[f"is_{label}"][hateful & (cases.target_ident == group)]
        yield f"HateCheck, hate at {group} given `{label}`", own.mean()


def dev_rows(detector: Detector, data: Path) -> Figures:
    rows = common.open_corpora(data, "dev")
    found = judged(detector, rows.text)
    yield (
        "Ordinary comments flagged (GoEmotions dev)",
        found.flagged[rows.source == "goemotions"].mean(),
    )
    for source, name in (("dynahate", "DynaHate"), ("hatemoji", "Hatemoji")):
        own = rows.source == source
        yield f"{name} dev, macro-F1 of `hate`", macro_f1(rows.hate[own] == 1, found.is_hate[own])
    taught = rows.model_toxicity.notna()
    for label in ("toxicity", "insult", "profanity", "threat"):
        auc = roc_auc_score(rows[f"model_{label}"][taught] >= 0.5, found[label][taught])
        yield f"`{label}`, AUC on dev against toxic-bert's decisions", auc


def figures(detector: Detector, data: Path, split: str) -> dict[str, float]:
    on_test = hatecheck(detector, data) if split == "test" else ()
    return dict([*edos(detector, data, split), *on_test, *dev_rows(detector, data)])


def main() -> None:
    parser = common.parser(__doc__)
    parser.add_argument("--model", type=Path)
    parser.add_argument("--split", choices=("dev", "test"), default="test")
    arguments = parser.parse_args()
    shipped = Detector(arguments.model)
    unhurried = Detector(arguments.model, scorer=lambda model, _: load_scorer(model, ()))
    early, full = (figures(each, arguments.data, arguments.split) for each in (shipped, unhurried))
    common.print_table(
        f"Accuracy ({arguments.split})",
        ("Measure", "As shipped", "Without early exit"),
        [(name, f"{early[name]:.3f}", f"{full[name]:.3f}") for name in early],
    )


if __name__ == "__main__":
    main()
