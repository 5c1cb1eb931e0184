"""Run a recipe: train its members, export them and fit thresholds."""

from collections.abc import Sequence

from umbrage.bundle import Manifest, ModelFolder
from umbrage.data.examples import Example
from umbrage.evaluate.thresholds import DEFAULT_THRESHOLD
from umbrage.export.member import export_member
from umbrage.recipe.schema import Recipe
from umbrage.train.member import train_member
from umbrage.workflow.building import Site
from umbrage.workflow.fitting import fit_thresholds
from umbrage.workflow.progress import Watch


def build_model(
    recipe: Recipe, examples: Sequence[Example], site: Site, watch: Watch
) -> ModelFolder:
    entries = []
    for member in recipe.members:
        trained = train_member(
            member,
            recipe.task,
            examples,
            seed=recipe.seed,
            checkpoints=site.checkpoints,
            watch=watch,
        )
        entries.append(export_member(trained, member, site.folder))
    draft = Manifest(
        name=recipe.name,
        languages=recipe.languages,
        task=recipe.task,
        thresholds=dict.fromkeys(recipe.task.thresholded, DEFAULT_THRESHOLD),
        members=tuple(entries),
    )
    return fit_thresholds(ModelFolder.seal(site.folder, draft), recipe, examples)
