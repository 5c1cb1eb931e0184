"""Fit thresholds on dev, with the quantised graph that will be used."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit, logit

from umbrage.bundle import Manifest, ModelFolder
from umbrage.data.examples import Example, in_split, stack_targets
from umbrage.detect.workers import available_cores, map_in_order
from umbrage.evaluate.balanced import fit_balances
from umbrage.evaluate.thresholds import DEFAULT_THRESHOLD, best_f1_threshold
from umbrage.labels import Scores
from umbrage.recipe.schema import Recipe, ThresholdRule
from umbrage.runtime import load_scorer

# With this many rows in the smaller class, the best F1 counts for half of a threshold.
_PRIOR_ROWS = 10
_EDGE = 1e-3


def fit_thresholds(model: ModelFolder, recipe: Recipe, examples: Sequence[Example]) -> ModelFolder:
    dev = in_split(examples, "dev")
    if not dev:
        return model
    scorer = load_scorer(model, ())
    texts = (example.text for example in dev)
    scores = np.stack(list(map_in_order(scorer.score_many, texts, available_cores())))
    return ModelFolder.seal(model.path, fit_manifest(model.manifest, recipe, dev, scores))


def fit_manifest(
    manifest: Manifest, recipe: Recipe, dev: Sequence[Example], scores: Scores
) -> Manifest:
    """`scores` are the exported model's, for `dev`."""
    targets = stack_targets(dev)
    sources = np.array([example.source for example in dev])
    tree = recipe.task
    thresholds = dict(manifest.thresholds)
    for label in tree.thresholded if recipe.fit_thresholds else ():
        column = tree.names.index(label)
        rule = recipe.thresholds.get(label, ThresholdRule())
        rows = ~np.isnan(targets[:, column])
        if rule.sources:
            rows &= np.isin(sources, rule.sources)
        fitted = _cautious_threshold(scores[rows, column], targets[rows, column] >= 0.5)
        # A kind of hate shares hate's threshold, so that it is never listed without it.
        thresholds[label] = thresholds.get(tree.parent(label)) or max(fitted, rule.least)
    balances = fit_balances(tree, thresholds, scores, targets)
    return manifest.model_copy(update={"thresholds": thresholds, "balances": balances})


def _cautious_threshold(scores: Scores, truth: NDArray[np.bool_]) -> float:
    """The best F1 of a few rows is mostly luck. Flagging as many as have the label is steadier."""
    rows = min(truth.sum(), (~truth).sum())
    if not rows:
        return DEFAULT_THRESHOLD
    logits = logit(np.clip(scores, _EDGE, 1 - _EDGE))
    break_even = np.quantile(logits, 1 - truth.mean(), method="hazen")
    trust = rows / (rows + _PRIOR_ROWS)
    line = trust * logit(best_f1_threshold(scores, truth)) + (1 - trust) * break_even
    return round(float(expit(line)), 3)
