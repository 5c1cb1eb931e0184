"""Run a recipe: train its members, export them, fit thresholds and write the card."""

import shutil
from collections.abc import Callable, Sequence
from pathlib import Path

from umbrage.bundle import Manifest, ModelFolder
from umbrage.data.examples import Example
from umbrage.errors import UmbrageError
from umbrage.evaluate.thresholds import DEFAULT_THRESHOLD
from umbrage.export.member import export_member
from umbrage.files import whole_or_nothing
from umbrage.recipe.schema import Recipe
from umbrage.train.loop import OnStep
from umbrage.train.member import train_member
from umbrage.workflow.card import write_card
from umbrage.workflow.fitting import fit_thresholds


def _unwatched(_stage: str) -> OnStep:
    return lambda _done, _steps, _loss: None


def run_recipe(
    recipe: Recipe,
    examples: Sequence[Example],
    output: Path,
    watch: Callable[[str], OnStep] = _unwatched,
) -> ModelFolder:
    """Checkpoints stay beside `output` until it is whole, so the same call resumes."""
    if output.exists():
        raise UmbrageError(f"{output} already exists.\nName a new folder with -o, or remove it.")
    checkpoints = output.with_name(f"{output.name}.checkpoints")
    checkpoints.mkdir(parents=True, exist_ok=True)
    with whole_or_nothing(output) as folder:
        entries = []
        for member in recipe.members:
            trained = train_member(
                member,
                recipe.task,
                examples,
                seed=recipe.seed,
                checkpoints=checkpoints,
                watch=watch,
            )
            entries.append(export_member(trained, member, folder))
        draft = Manifest(
            name=recipe.name,
            languages=recipe.languages,
            task=recipe.task,
            thresholds=dict.fromkeys(recipe.task.thresholded, DEFAULT_THRESHOLD),
            members=tuple(entries),
        )
        model = fit_thresholds(ModelFolder.seal(folder, draft), recipe, examples)
        write_card(model, recipe, examples)
    shutil.rmtree(checkpoints)
    return ModelFolder.open(output)
