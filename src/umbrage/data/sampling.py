"""Which rows each epoch of a stage sees."""

from collections.abc import Sequence
from random import Random

from umbrage.data.augmentation import Augmenter
from umbrage.data.examples import Example
from umbrage.errors import UmbrageError
from umbrage.labels import LabelTree
from umbrage.recipe.stage import Stage


def draw_epochs(
    examples: Sequence[Example], tree: LabelTree, stage: Stage, seed: int
) -> list[list[Example]]:
    """The same arguments give the same rows, so that a run can resume in the middle."""
    random = Random(seed)
    augmenter = Augmenter(examples, tree, random)
    sources: dict[str, list[Example]] = {}
    for example in examples:
        if not stage.most_words or len(example.text.split()) <= stage.most_words:
            sources.setdefault(example.source, []).append(example)
    if unknown := stage.mix.keys() - sources.keys():
        raise UmbrageError(
            f"The mix names sources with no training rows: {', '.join(sorted(unknown))}.\n"
            f"The data has: {', '.join(sources)}."
        )
    epochs = []
    for _ in range(stage.epochs):
        drawn: list[Example] = []
        for source, passes in (stage.mix or dict.fromkeys(sources, 1.0)).items():
            rows = sources[source]
            drawn += rows * int(passes) + random.sample(rows, round(len(rows) * (passes % 1)))
        epochs.append([augmenter.vary(example, stage.augment) for example in drawn])
    return epochs
