"""Fit thresholds on dev, with the quantised graph that will be used."""

from collections.abc import Sequence

import numpy as np

from umbrage.bundle import ModelFolder
from umbrage.data.examples import Example, in_split, stack_targets
from umbrage.detect.workers import available_cores, map_in_order
from umbrage.evaluate.thresholds import best_f1_threshold
from umbrage.recipe.schema import Recipe, ThresholdRule
from umbrage.runtime import load_scorer


def fit_thresholds(model: ModelFolder, recipe: Recipe, examples: Sequence[Example]) -> ModelFolder:
    dev = in_split(examples, "dev")
    if not dev:
        return model
    scorer = load_scorer(model, ())
    texts = (example.text for example in dev)
    scores = np.stack(list(map_in_order(scorer.score_many, texts, available_cores())))
    targets = stack_targets(dev)
    sources = np.array([example.source for example in dev])
    tree = recipe.task
    thresholds: dict[str, float] = {}
    for label, column in zip(tree.thresholded, tree.thresholded_columns, strict=True):
        rule = recipe.thresholds.get(label, ThresholdRule())
        rows = ~np.isnan(targets[:, column])
        if rule.sources:
            rows &= np.isin(sources, rule.sources)
        fitted = best_f1_threshold(scores[rows, column], targets[rows, column] >= 0.5)
        # A kind of hate shares hate's threshold, so that it is never listed without it.
        thresholds[label] = thresholds.get(tree.parent(label)) or max(fitted, rule.least)
    return ModelFolder.seal(
        model.path, model.manifest.model_copy(update={"thresholds": thresholds})
    )
