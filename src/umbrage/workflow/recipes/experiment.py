"""Run a prepared recipe, and write its model folder with the scores and predictions."""

import json
import shutil
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path

from umbrage.bundle import ModelFolder
from umbrage.data.examples import Example, in_split
from umbrage.recipe.schema import Recipe
from umbrage.tables import write_table
from umbrage.workflow.building import building
from umbrage.workflow.card import markdown_table, write_card
from umbrage.workflow.recipes.cache import Cache
from umbrage.workflow.recipes.scores import Figure, figures, score_table
from umbrage.workflow.recipes.submissions import write_submissions
from umbrage.workflow.recipes.trial import SPLITS, SYSTEM, Trial, run_trial

SCORES = "scores.json"


def run_experiment(
    recipe: Recipe, examples: Sequence[Example], output: Path, cache: Cache, seeds: int = 1
) -> list[Figure]:
    """The model and the submission are the first seed's, so that no seed is chosen by its score."""
    with building(output) as site:
        recipes = (recipe.model_copy(update={"seed": recipe.seed + run}) for run in range(seeds))
        trials = [run_trial(each, examples, cache) for each in recipes]
        found = list(figures(recipe, examples, trials))
        _write_model(site.folder, recipe, examples, trials[0], found)
        write_submissions(site.folder / "submission", recipe, examples, trials[0].systems[SYSTEM])
        for trial in trials:
            _write_predictions(site.folder / "predictions", recipe, examples, trial)
        report = {
            "recipe": recipe.name,
            "chosen_members": {trial.seed: trial.choice.ensemble.names() for trial in trials},
            "scores": [asdict(figure) for figure in found],
            "published": {
                measure.name: {"paper": measure.paper, "best": measure.best_published}
                for measure in recipe.measures
            },
        }
        (site.folder / SCORES).write_text(json.dumps(report, indent=1) + "\n", "utf-8")
    return found


def _write_model(
    folder: Path, recipe: Recipe, examples: Sequence[Example], trial: Trial, found: list[Figure]
) -> None:
    for model in trial.models:
        shutil.copytree(model.path / "members", folder / "members", dirs_exist_ok=True)
    names = [entry.name for entry in trial.manifest.members]
    kept = tuple(member for member in recipe.members if member.name in names)
    sections = ["## Scores", markdown_table(score_table(recipe, found))] if found else []
    if found and recipe.submit_with_dev_positives:
        sections.append("Test predictions are by members trained again with dev's positive rows.")
    write_card(
        ModelFolder.seal(folder, trial.manifest),
        recipe.model_copy(update={"members": kept}),
        [*trial.trained_on, *(row for row in examples if row.split in SPLITS)],
        sections,
    )


def _write_predictions(
    folder: Path, recipe: Recipe, examples: Sequence[Example], trial: Trial
) -> None:
    """By id: a model folder holds none of the corpus's texts."""
    tree = recipe.task
    taught = {
        member.name: {
            name for s in member.stages for each in s.labels for name in tree.lineage(each)
        }
        for member in recipe.members
        if all(stage.labels for stage in member.stages)
    }
    for split in SPLITS:
        ids = [row.id or str(number) for number, row in enumerate(in_split(examples, split), 1)]
        files = {f"members/{name}": each for name, each in trial.member_scores[split].items()}
        files[SYSTEM] = trial.systems[SYSTEM].scores[split]
        for name, scores in files.items() if ids else ():
            known = taught.get(name.removeprefix("members/"), tree.names)
            labels = [label for label in tree.names if label in known]
            rounded = scores[:, tree.columns(labels)].astype(float).round(6).tolist()
            path = folder / f"seed-{trial.seed}" / split / f"{name}.csv"
            path.parent.mkdir(parents=True, exist_ok=True)
            rows = zip(ids, rounded, strict=True)
            write_table(path, ({"id": id_, **dict(zip(labels, r, strict=True))} for id_, r in rows))
