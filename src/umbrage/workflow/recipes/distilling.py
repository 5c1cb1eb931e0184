"""Turn a slow model into a fast one, with nothing but unlabelled texts."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from umbrage.bundle import ModelFolder
from umbrage.data.corpora import read_corpus
from umbrage.data.examples import Example
from umbrage.data.splitting import hold_out
from umbrage.errors import UmbrageError
from umbrage.evaluate.predictions import predicted_labels
from umbrage.recipe.corpus import Corpus
from umbrage.recipe.loading import BUILT_IN, draft_settings, read_settings
from umbrage.workflow.recipes.cache import Cache
from umbrage.workflow.recipes.preparing import Prepared, model_faults

_LEAST_TEXTS = 100


def prepare_student(
    teacher: Path,
    files: Sequence[Path],
    text_column: str | None,
    changes: Sequence[str],
    cache: Cache,
) -> Prepared:
    """Training rows get the teacher's scores. Held-out rows get its verdicts, to be matched."""
    model = ModelFolder.open(teacher)
    manifest = model.manifest
    settings = read_settings(BUILT_IN / "bases" / "student.toml") | {
        "name": f"{manifest.name}-distilled",
        "description": "A fast copy of another model. Its scores are agreement with that model.",
        "languages": manifest.languages,
        "task": manifest.task.model_dump(),
        "members": [{"name": "student", "like": "student"}],
        "measures": [{"name": "agreement with the teacher"}],
    }
    draft = draft_settings("for distilling", settings, (), changes)
    recipe = draft.checked(model_faults(draft.checked()))
    corpora = [Corpus(corpus="texts", path=file, text_column=text_column) for file in files]
    texts = [*dict.fromkeys(row.text for each in corpora for row in read_corpus(each, recipe.task))]
    if len(texts) < _LEAST_TEXTS:
        raise UmbrageError(
            f"There are only {len(texts)} distinct texts to learn from.\n"
            f"Give at least {_LEAST_TEXTS}; tens of thousands work best."
        )
    scores = cache.scores(model, texts, "teacher, labelling")
    verdicts = predicted_labels(manifest.task, manifest.thresholds, scores).astype(np.float32)
    rows = hold_out(list(map(Example, texts, verdicts)), ["dev", "test"], seed=0, share=0.05)
    examples = [
        replace(row, targets=soft) if row.split == "train" else row
        for row, soft in zip(rows, scores, strict=True)
    ]
    return Prepared(recipe, examples)
