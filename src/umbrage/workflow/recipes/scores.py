"""Our figures, beside the paper's."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from statistics import fmean, stdev

import numpy as np

from umbrage.bundle.ensemble import Ensemble
from umbrage.data.examples import Example, Split, in_split, stack_targets
from umbrage.data.splitting import duplicate_key
from umbrage.evaluate.metrics import macro_f1
from umbrage.labels import Scores
from umbrage.recipe.measure import Measure
from umbrage.recipe.schema import Recipe
from umbrage.runtime.ensemble import combine
from umbrage.workflow.recipes.measuring import Level, mean_f1, outcomes
from umbrage.workflow.recipes.trial import SPLITS, SYSTEM, Answers, Trial

CROSS_VALIDATED = "system, cross-validated"


@dataclass(frozen=True)
class Figure:
    measure: str
    system: str
    split: Split
    rows: int
    by_seed: list[float]
    mean: float
    spread: float | None
    """The standard deviation over the seeds."""
    interval: tuple[float, float] | None
    """95%, from resampling the rows, for the first seed."""

    def __str__(self) -> str:
        if self.spread is not None:
            return f"{self.mean:.3f} ± {self.spread:.3f}"
        bounds = f" ({self.interval[0]:.3f} to {self.interval[1]:.3f})" if self.interval else ""
        return f"{self.mean:.3f}{bounds}"


def figures(recipe: Recipe, examples: Sequence[Example], trials: list[Trial]) -> Iterator[Figure]:
    for measure in recipe.measures:
        level = Level(measure, recipe.task)
        for split in SPLITS:
            truth = _truth(measure, level, examples, split)
            rows = int((~np.isnan(truth)).any(1).sum())
            if not rows:
                continue
            values: dict[str, list[float]] = {}
            intervals = {}
            for trial in trials:
                for system, answers in (trial.systems | _lone_members(recipe, trial)).items():
                    said = level.classes(level.decide(answers.scores[split], answers.thresholds))
                    values.setdefault(system, []).append(
                        float(mean_f1(outcomes(truth, said).sum(0)))
                    )
                    if trial is trials[0] and system in trial.systems:
                        estimate = macro_f1(truth, said)
                        intervals[system] = (estimate.low, estimate.high)
                    estimated = (
                        system == SYSTEM and split == "dev" and measure is recipe.measures[0]
                    )
                    if estimated and trial.choice.cross_validated is not None:
                        values.setdefault(CROSS_VALIDATED, []).append(trial.choice.cross_validated)
            for system, each in values.items():
                spread = stdev(each) if len(each) > 1 else None
                interval = intervals.get(system)
                yield Figure(measure.name, system, split, rows, each, fmean(each), spread, interval)


def score_table(recipe: Recipe, found: Sequence[Figure]) -> list[list[str]]:
    """The first row is the header."""
    cells: dict[tuple[str, str], dict[str, str]] = {}
    for measure in recipe.measures:
        for figure in found:
            if figure.measure == measure.name:
                cells.setdefault((measure.name, figure.system), {})[figure.split] = str(figure)
        if measure.paper:
            cells[measure.name, "paper"] = {split: f"{f1:g}" for split, f1 in measure.paper.items()}
        if measure.best_published:
            cells[measure.name, "best published"] = {"test": f"{measure.best_published:g}"}
    rows = [[*key, *(row.get(split, "") for split in SPLITS)] for key, row in cells.items()]
    return [["F1 of", "By", "Dev", "Test"], *rows]


def _truth(measure: Measure, level: Level, examples: Sequence[Example], split: Split) -> Scores:
    rows = in_split(examples, split)
    if not rows:
        return np.zeros((0, 0), dtype=np.float32)
    truth = level.classes(level.truth(stack_targets(rows)))
    if measure.unseen:
        seen = {duplicate_key(row.text) for row in in_split(examples, "train")}
        truth[[duplicate_key(row.text) in seen for row in rows]] = np.nan
    return truth


def _lone_members(recipe: Recipe, trial: Trial) -> dict[str, Answers]:
    """Each member under the ensemble's rule, unless it is alone or knows only some labels."""
    whole = recipe.whole_ensemble
    if len(whole.names()) == 1 or whole.rule == "by_label":
        return {}
    lone = {name: Ensemble(rule=whole.rule, members=(name,)) for name in whole.names()}
    return {
        f"member {name}": Answers(
            {split: combine(each, trial.member_scores[split], recipe.task) for split in SPLITS}, {}
        )
        for name, each in lone.items()
    }
