"""One run of a recipe, with one seed: train, select, and predict dev and test."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from umbrage.bundle import Manifest, ModelFolder
from umbrage.bundle.ensemble import Ensemble
from umbrage.data.examples import Example, Split, in_split, stack_targets
from umbrage.evaluate.thresholds import DEFAULT_THRESHOLD
from umbrage.labels import Scores
from umbrage.recipe.schema import Recipe
from umbrage.runtime.ensemble import combine
from umbrage.workflow.fitting import fit_manifest
from umbrage.workflow.recipes.cache import Cache
from umbrage.workflow.recipes.members import Members
from umbrage.workflow.recipes.selection import Choice, select

SYSTEM = "system"
ALL_MEMBERS = "all members"
MODEL_FOLDER = "model folder"
SPLITS: tuple[Split, ...] = ("dev", "test")


@dataclass(frozen=True)
class Answers:
    scores: dict[Split, Scores]
    thresholds: dict[str, float]


@dataclass(frozen=True)
class Trial:
    seed: int
    choice: Choice
    systems: dict[str, Answers]
    """The chosen one; and, where they differ from it, all members and the model folder."""
    member_scores: dict[Split, dict[str, Scores]]
    manifest: Manifest
    """Of the model folder, whose members are in `models`."""
    models: list[ModelFolder]
    trained_on: list[Example]


def run_trial(recipe: Recipe, examples: Sequence[Example], cache: Cache) -> Trial:
    members = Members(recipe, examples, cache)
    submitted = Members(recipe, examples, cache, dev_positives=True)
    sources = {"dev": members, "test": submitted if recipe.submit_with_dev_positives else members}
    prompted = {each.name for each in recipe.prompted}
    # Prompted members go first: a server that does not answer should not cost a day's training.
    names = sorted(recipe.whole_ensemble.names(), key=lambda name: name not in prompted)
    texts = {split: [row.text for row in in_split(examples, split)] for split in SPLITS}
    scores = {
        split: {name: sources[split].scores(name, texts[split]) for name in names}
        for split in SPLITS
    }
    dev = in_split(examples, "dev")
    choice = select(recipe, scores["dev"], stack_targets(dev) if dev else np.zeros(0, np.float32))
    exported = _without(choice.ensemble, prompted) or _without(recipe.whole_ensemble, prompted)
    assert exported, "the recipe's check asks for a member that is not prompted"
    models = [members.model(name) for name in exported.names()]
    draft = _draft(recipe, exported, models)

    def fitted(ensemble: Ensemble) -> Manifest:
        combined = combine(ensemble, scores["dev"], recipe.task)
        return fit_manifest(draft, recipe, dev, combined) if dev else draft

    ensembles = {
        SYSTEM: choice.ensemble,
        ALL_MEMBERS: recipe.whole_ensemble,
        MODEL_FOLDER: exported,
    }
    systems = {
        title: Answers(
            {split: combine(ensemble, scores[split], recipe.task) for split in SPLITS},
            fitted(ensemble).thresholds,
        )
        for title, ensemble in ensembles.items()
        if title == SYSTEM or ensemble != choice.ensemble
    }
    rows = (row for name in exported.names() for row in members.trained_on[name])
    distinct = {(row.source, row.id, row.text): row for row in rows if row.split != "dev"}
    return Trial(
        recipe.seed, choice, systems, scores, fitted(exported), models, [*distinct.values()]
    )


def _without(ensemble: Ensemble, names: set[str]) -> Ensemble | None:
    kept = [position for position, member in enumerate(ensemble.members) if member not in names]
    return ensemble.keeping(kept) if kept else None


def _draft(recipe: Recipe, ensemble: Ensemble, models: list[ModelFolder]) -> Manifest:
    return Manifest(
        name=recipe.name,
        languages=recipe.languages,
        task=recipe.task,
        thresholds=dict.fromkeys(recipe.task.thresholded, DEFAULT_THRESHOLD),
        members=tuple(model.manifest.members[0] for model in models),
        ensemble=ensemble if len(models) > 1 or ensemble.rule == "vote" else None,
    )
