"""Twelve open corpora in one table, with teachers' labels, as targets for the bundled labels.

The corpora draw their lines in different places. Each label therefore follows one teacher, and a
corpus's own labels only pull on it where the teacher is known to be wrong.
"""

import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from umbrage.data.corpora import passages
from umbrage.data.examples import Example
from umbrage.data.naming import is_about_people
from umbrage.labels import LabelTree
from umbrage.recipe.corpus import Corpus
from umbrage.text import groups

VECTORS = {
    "1.1": "sexism/threats/threats_of_harm",
    "1.2": "sexism/threats/incitement",
    "2.1": "sexism/derogation/descriptive_attacks",
    "2.2": "sexism/derogation/emotive_attacks",
    "2.3": "sexism/derogation/dehumanising_attacks",
    "3.1": "sexism/animosity/casual_slurs",
    "3.2": "sexism/animosity/gender_stereotypes",
    "3.3": "sexism/animosity/backhanded_compliments",
    "3.4": "sexism/animosity/condescending_advice",
    "4.1": "sexism/prejudice/against_individuals",
    "4.2": "sexism/prejudice/against_groups",
}
_TARGETS = {
    "homophobia": "target_gay",
    "transphobia": "target_trans",
    "racism": "target_race",
    "religious_hate": "target_religion",
    "xenophobia": "target_migrant",
    "ableism": "target_disability",
}
# Written in pairs that differ in little but their hate, so their labels outrank a teacher's.
_CONTRASTIVE = ("dynahate", "hatemoji")
_EVERYDAY = ("goemotions", "convabuse", "context_toxicity", "jigsaw", "toxic_spans")


def read_open_corpora(folder: Path, _: Corpus, tree: LabelTree) -> list[Example]:
    """Read `open/labelled.parquet`, and the marked words in `toxic_spans/tsd_train.csv`.

    Rows without any teacher's label get a source of their own, such as `goemotions_untaught`.
    Harmless everyday rows in which `name_group` can act are repeated as the source `about_people`,
    and `passages` makes further sources of the pieces of harmless rows and of marked ones.
    """
    table = pd.read_parquet(folder / "open" / "labelled.parquet")
    targets = pd.concat([_hate(table), _sexism(table)], axis="columns")
    targets = pd.concat([targets, _toxicity(table, targets)], axis="columns")
    spans = pd.read_csv(folder / "toxic_spans" / "tsd_train.csv")
    marked = {
        text.strip(): frozenset(at - len(text) + len(text.lstrip()) for at in json.loads(indices))
        for text, indices in zip(spans.text, spans.spans, strict=True)
    }
    untaught = table.model_sexism.isna() & table.model_toxicity.isna()
    untaught &= ~table.source.isin(_CONTRASTIVE) & ~table.text.isin(marked)
    sources = table.source.mask(untaught, table.source + "_untaught")
    rows = targets[list(tree.names)].to_numpy(np.float32)
    examples = [
        Example(text, row, split, source, marked.get(text) or None)
        for text, row, split, source in zip(table.text, rows, table.split, sources, strict=True)
    ]
    everyday = table.source.isin(_EVERYDAY) & (table.split == "train") & (targets.hate == 0)
    harmless = (targets.max(axis="columns") < 0.05) & (table.toxicity != 1)
    chosen = (examples[at] for at in np.flatnonzero(everyday & harmless))
    fine = (table.split == "train") & (table.toxicity == 0) & ~(targets >= 0.1).any(axis="columns")
    civil = [examples[at] for at in np.flatnonzero(fine)]
    toxic = [row for row in examples if row.marked and row.split == "train"]
    return [
        *examples,
        *(replace(row, source="about_people") for row in chosen if is_about_people(row.text)),
        *(piece for row in civil for piece in passages.excerpts(row)),
        *(piece for row in civil for piece in passages.harmless_sentences(row)),
        *(piece for row in toxic for piece in passages.sentences_by_marks(row, tree)),
    ]


def _hate(table: pd.DataFrame) -> pd.DataFrame:
    unread = table.model_identity_hate.isna()
    about_nobody = (
        table.source.isin(_EVERYDAY)
        & table.model_identity_hate.lt(0.1).mask(unread, table.source == "goemotions")
        & ~(table.model_sexism > 0.5)
        & ~table.text.map(lambda text: bool(groups.ANY_GROUP.search(text)))
    )
    hate = table.hate.mask(table.hate.isna() & about_nobody, 0.0)
    kinds = {label: table[column].mask(hate == 0, 0.0) for label, column in _TARGETS.items()}
    return pd.DataFrame({"hate": hate, **kinds})


def _sexism(table: pd.DataFrame) -> pd.DataFrame:
    # The teacher saw every text with a gendered word; the rest are all but never sexist.
    sexism = table.model_sexism.astype(float).fillna(0.01)
    contrastive = table.source.isin(_CONTRASTIVE)
    hates_women = (
        (table.hate == 1)
        & ~(table[list(_TARGETS.values())] == 1).any(axis="columns")
        & (table.text.map(lambda text: bool(groups.WOMEN.search(text))) | (table.sexism == 1))
    )
    sexism = sexism.mask(contrastive & hates_women, 0.75 + 0.25 * sexism)
    sexism = sexism.mask(contrastive & (table.hate == 0), 0.3 * sexism)
    sexism = sexism.mask(table.source == "edos", (sexism + table.sexism) / 2)

    columns = {"sexism": sexism}
    true_vector = table.sexism_vector.str[:3]
    for code, label in VECTORS.items():
        share = table[f"model_sexism_{code}"].astype(float)
        share = share.mask(true_vector.notna(), 0.35 * share + 0.65 * (true_vector == code))
        category = label.rpartition("/")[0]
        columns[label] = sexism * share
        columns[category] = columns[label] + columns.get(category, 0)
    return pd.DataFrame(columns)


def _toxicity(table: pd.DataFrame, known: pd.DataFrame) -> pd.DataFrame:
    labels = ["toxicity", "severe_toxicity", "profanity", "insult", "threat"]
    taught = pd.DataFrame({label: table[f"model_{label}"].astype(float) for label in labels})

    # The teacher calls any swear word toxic. Swearing at nobody stays below the line.
    aims = [taught.insult * 1.4, taught.threat, table.model_identity_hate, known.hate, known.sexism]
    aimed = pd.concat(aims, axis="columns").max(axis="columns").clip(0, 1)
    taught["toxicity"] *= 1 - 0.8 * taught.profanity * (1 - aimed)

    # It also misses abuse without rude words, which people saw.
    pulls = {"toxicity": np.where(table.hate == 1, 0.25, 0.7), "insult": 0.45, "threat": 0.8}
    for label, pull in pulls.items():
        taught[label] += pull * (1 - taught[label]) * (table[label] == 1)
    rude = table.source.isin(_EVERYDAY) & (table.toxicity == 1)
    taught["toxicity"] = taught.toxicity.mask(taught.toxicity.isna() & rude, 0.88)
    taught["threat"] = taught.threat.mask(taught.threat.isna() & (table.threat == 1), 0.8)
    return taught.mask(taught.isna() & (table.toxicity == 0).to_numpy()[:, None], 0.005)
