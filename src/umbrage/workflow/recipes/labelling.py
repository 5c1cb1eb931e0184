"""Rows that models label: silver ones, and a teacher's."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from umbrage.data import silver
from umbrage.data.examples import Example, stack_targets
from umbrage.errors import UmbrageError
from umbrage.labels import LabelTree, Scores
from umbrage.recipe.teaching import Silver
from umbrage.train.pretrained import SentenceEncoder
from umbrage.workflow.recipes.cache import Cache, Compute, digest, stamp


def silver_rows(
    settings: Silver,
    tree: LabelTree,
    gold: Sequence[Example],
    pool: Sequence[Example],
    classify: Callable[[list[str]], Scores],
    cache: Cache,
) -> list[Example]:
    texts = list(dict.fromkeys(row.text for row in pool))
    if settings.terms:
        terms = silver.rank_terms(gold, tree, settings.terms)
        texts = list(filter(silver.any_term(terms).search, texts)) if terms else []
    targets = silver.class_targets(tree)
    if len(texts) < len(targets):
        raise UmbrageError(
            f"Only {len(texts)} texts of '{settings.pool}' can be given the silver labels "
            f"'{settings.name}'.\nGive it more texts, or looser `terms`."
        )
    classifier = silver.class_scores(classify(texts), tree)
    similarity = (
        _similarity(settings, tree, gold, texts, cache) if settings.similarity else classifier
    )
    classes = silver.pick(classifier, similarity, settings.similarity, settings.top)
    return [
        Example(text, targets[kind], "train", settings.name)
        for text, kind in zip(texts, classes, strict=True)
        if kind >= 0
    ]


def taught_rows(
    rows: Sequence[Example], tree: LabelTree, scores: Scores, teacher: LabelTree, gold: float
) -> list[Example]:
    """Labels that the teacher lacks stay as they were."""
    shared = [name for name in tree.names if name in teacher.names]
    targets, taught = stack_targets(rows), scores[:, teacher.columns(shared)]
    own = targets[:, tree.columns(shared)]
    blend = gold * own + (1 - gold) * taught
    targets[:, tree.columns(shared)] = np.where(np.isnan(own), taught, blend)
    return [
        replace(row, targets=each, split="train") for row, each in zip(rows, targets, strict=True)
    ]


def _similarity(
    settings: Silver, tree: LabelTree, gold: Sequence[Example], texts: list[str], cache: Cache
) -> Scores:
    """[texts, classes]: the mean cosine with each class's labelled rows."""
    known = [row.text for row in gold]
    belongs = silver.class_scores(stack_targets(gold), tree).T >= 0.5

    def start() -> Compute:
        encode = SentenceEncoder(settings.encoder)
        centres = belongs @ encode(known) / np.maximum(belongs.sum(1, keepdims=True), 1)
        return lambda some: encode(some) @ centres.T

    key = digest(settings.encoder, stamp(settings.encoder), known, belongs.tolist())
    return cache.rows(key, texts, start, f"{settings.name}, similarity")
