"""Choose an ensemble's members on dev, and estimate how the choice will do on new rows.

A rule takes `counts`, [subsets, folds, classes, 2] of summed outcomes, and gives a subset's
number. Subsets go from the largest down, so number 0 is every member and ties go to the larger.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from umbrage.bundle.ensemble import Ensemble
from umbrage.labels import Scores
from umbrage.recipe.schema import Recipe
from umbrage.runtime.ensemble import combine
from umbrage.workflow.recipes.measuring import Level, mean_f1, outcomes

Rule = Callable[[Scores], int]
_FOLDS = 10


@dataclass(frozen=True)
class Choice:
    ensemble: Ensemble
    cross_validated: float | None = None
    """The score when each dev row is judged by a choice that was made without it."""


def power_set(counts: Scores) -> int:
    """The best of all subsets (Feely et al. 2023)."""
    return int(mean_f1(counts.sum(1)).argmax())


def cautious(counts: Scores) -> int:
    """Every member, unless the search beats that on held-out folds by over two standard errors."""
    gains = mean_f1(_held_out(power_set, counts)) - mean_f1(counts[0])
    return power_set(counts) if gains.mean() > 2 * gains.std(ddof=1) / np.sqrt(len(gains)) else 0


RULES: dict[str, Rule] = {rule.__name__: rule for rule in (power_set, cautious)}


def select(recipe: Recipe, scores: Mapping[str, Scores], targets: Scores) -> Choice:
    """From each member's scores on dev, and dev's labels."""
    whole = recipe.whole_ensemble
    if recipe.selection == "all":
        return Choice(whole)
    level = Level(recipe.measures[0], recipe.task)
    truth = level.classes(level.truth(targets))
    folds = np.eye(_FOLDS, dtype=np.float32)[_stratified_folds(truth)].T
    size = len(whole.members)
    subsets = [
        whole.keeping(list(positions))
        for count in range(size, 0, -1)
        for positions in combinations(range(size), count)
    ]
    answers = (level.decide(combine(subset, scores, recipe.task), {}) for subset in subsets)
    counts = np.stack(
        [np.tensordot(folds, outcomes(truth, level.classes(each)), 1) for each in answers]
    )
    rule = RULES[recipe.selection]
    return Choice(subsets[rule(counts)], float(mean_f1(_held_out(rule, counts).sum(0))))


def _held_out(rule: Rule, counts: Scores) -> Scores:
    """[folds, classes, 2]: each fold's outcomes for the subset that the other folds choose."""
    folds = range(counts.shape[1])
    return np.stack([counts[rule(np.delete(counts, fold, axis=1)), fold] for fold in folds])


def _stratified_folds(truth: Scores) -> np.typing.NDArray[np.intp]:
    """Deal the rows out class by class."""
    return np.lexsort(truth.T).argsort() % _FOLDS
