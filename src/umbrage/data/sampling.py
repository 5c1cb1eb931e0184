"""Which rows each epoch of a stage sees."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from random import Random

import numpy as np

from umbrage.data.augmentation import Augmenter
from umbrage.data.examples import Example, strongest_target
from umbrage.data.words import Embed
from umbrage.errors import UmbrageError
from umbrage.labels import LabelTree
from umbrage.recipe.stage import Sampler, Stage

Rows = list[Example]


def draw_epochs(
    examples: Sequence[Example],
    tree: LabelTree,
    stage: Stage,
    seed: int,
    embed: Embed = lambda _: {},
) -> list[Rows]:
    """The same arguments give the same rows, so that a run can resume in the middle."""
    random = Random(seed)
    augmenter = Augmenter(examples, tree, stage, random, embed)
    sources: dict[str, Rows] = {}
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
        drawn: Rows = []
        for source, passes in (stage.mix or dict.fromkeys(sources, 1.0)).items():
            rows = sources[source]
            drawn += rows * int(passes) + random.sample(rows, round(len(rows) * (passes % 1)))
        for sampler in stage.samplers:
            drawn = SAMPLERS[sampler.name](drawn, sampler, augmenter)
        if not drawn:
            raise UmbrageError(
                "A stage has no rows to train on.\nCheck its mix, labels and most_words."
            )
        epochs.append([augmenter.vary(example, stage.augment) for example in drawn])
    return epochs


def only_labels(examples: Sequence[Example], tree: LabelTree, labels: Sequence[str]) -> Rows:
    """The rows that say something of `labels` or those above them, with the rest unlabelled."""
    if not labels:
        return list(examples)
    taught = np.isin(tree.names, [name for label in labels for name in tree.lineage(label)])
    return [
        replace(example, targets=np.where(taught, example.targets, np.nan))
        for example in examples
        if not np.isnan(example.targets[taught]).all()
    ]


def oversample(rows: Rows, _: Sampler, augmenter: Augmenter) -> Rows:
    """Repeat rows at random until every class is as large as the largest."""
    classes: dict[bytes, Rows] = {}
    for row in rows:
        classes.setdefault((row.targets >= 0.5).tobytes(), []).append(row)
    largest = max(map(len, classes.values()), default=0)
    extras = (augmenter.random.choices(each, k=largest - len(each)) for each in classes.values())
    return rows + [row for extra in extras for row in extra]


def undersample(rows: Rows, sampler: Sampler, augmenter: Augmenter) -> Rows:
    """Keep every positive row, and `ratio` times as many of the others."""
    positive, negative = _sides(rows, augmenter.tree)
    kept = min(len(negative), round(sampler.ratio * len(positive)))
    return positive + augmenter.random.sample(negative, kept) if positive else rows


def fill_gap(rows: Rows, sampler: Sampler, augmenter: Augmenter) -> Rows:
    """Add varied copies of positive rows until the others outnumber them by only `gap`."""
    positive, negative = _sides(rows, augmenter.tree)
    random = augmenter.random
    missing = len(negative) - len(positive) - sampler.gap if positive else 0
    return rows + [
        augmenter.change(row, random.choice(sampler.using)) if sampler.using else row
        for row in random.choices(positive, k=max(0, missing))
    ]


SAMPLERS: dict[str, Callable[[Rows, Sampler, Augmenter], Rows]] = {
    sampler.__name__: sampler for sampler in (oversample, undersample, fill_gap)
}


def _sides(rows: Rows, tree: LabelTree) -> tuple[Rows, Rows]:
    positive: Rows = []
    negative: Rows = []
    for row in rows:
        (positive if strongest_target(row, tree) >= 0.5 else negative).append(row)
    return positive, negative
