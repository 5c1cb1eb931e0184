"""The sources that the bundled recipe derives from the open corpora."""

import numpy as np
import pandas as pd
import pytest
from recipe_files import load_recipe

from umbrage.data.corpora.open_corpora import VECTORS, read_open_corpora

TOXIC = "The bus was late again. The driver is a moron!\nI walked home."
CIVIL = "Thanks for the source. I have added it to the article."
EMPTY_COLUMNS = [
    *("sexism", "hate", "insult", "threat", "model_sexism", "model_identity_hate"),
    *(f"model_{name}" for name in ("toxicity", "severe_toxicity", "profanity", "insult", "threat")),
    *(f"model_sexism_{code}" for code in VECTORS),
    *(f"target_{name}" for name in ("gay", "trans", "race", "religion", "migrant", "disability")),
]


@pytest.fixture
def read(tmp_path):
    def read(split):
        table = pd.DataFrame(
            {"text": [TOXIC, CIVIL], "source": ["toxic_spans", "jigsaw"], "toxicity": [1.0, 0.0]}
        ).assign(split=split, sexism_vector=pd.Series(dtype="str"))
        for folder in ("open", "toxic_spans"):
            (tmp_path / folder).mkdir()
        table.assign(**dict.fromkeys(EMPTY_COLUMNS, np.nan)).to_parquet(
            tmp_path / "open" / "labelled.parquet"
        )
        start = TOXIC.index("moron")
        spans = pd.DataFrame({"text": [TOXIC], "spans": [str([*range(start, start + 5)])]})
        spans.to_csv(tmp_path / "toxic_spans" / "tsd_train.csv")
        recipe = load_recipe("bundled")
        return read_open_corpora(tmp_path, recipe.data[0], recipe.task)

    return read


def test_only_the_marked_sentence_of_a_toxic_post_is_toxic(read):
    rows = {row.text: row for row in read("train") if row.source.endswith("_sentences")}
    assert {text for text, row in rows.items() if row.targets[0] < 0.5} == {
        *("The bus was late again.", "I walked home."),
        *("Thanks for the source.", "I have added it to the article."),
    }
    marked = rows["The driver is a moron!"]
    assert marked.targets[0] > 0.5
    assert "".join(marked.text[at] for at in sorted(marked.marked)) == "moron"


def test_no_piece_of_a_dev_row_is_trained_on(read):
    assert [row.split for row in read("dev")] == ["dev", "dev"]
