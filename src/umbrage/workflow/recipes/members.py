"""The members of a recipe: each is trained when it is first needed, unless it is in the cache."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from umbrage.bundle import ModelFolder
from umbrage.data.examples import Example, in_split, strongest_target
from umbrage.data.sampling import only_labels
from umbrage.data.splitting import hold_out
from umbrage.labels import Scores
from umbrage.recipe.schema import Member, Recipe
from umbrage.recipe.teaching import Teacher
from umbrage.train.member import history
from umbrage.workflow.recipes.cache import Cache, digest, stamp
from umbrage.workflow.recipes.labelling import silver_rows, taught_rows
from umbrage.workflow.recipes.prompting import prompted_scores
from umbrage.workflow.run import build_model

# So that one member's second seed is not the next member's first.
_SEEDS_APART = 1000


class Members:
    def __init__(
        self,
        recipe: Recipe,
        examples: Sequence[Example],
        cache: Cache,
        *,
        dev_positives: bool = False,
    ) -> None:
        self._recipe = recipe
        self._examples = examples
        self._cache = cache
        self._dev_positives = dev_positives
        self._models: dict[str, ModelFolder] = {}
        self._silver: dict[str, list[Example]] = {}
        self.trained_on: dict[str, list[Example]] = {}
        train = in_split(examples, "train")
        self._gold = [row for row in train if row.source == train[0].source]

    def scores(self, name: str, texts: Sequence[str]) -> Scores:
        recipe = self._recipe
        if not texts:
            return np.zeros((0, len(recipe.task.names)), dtype=np.float32)
        for each in recipe.prompted:
            if each.name == name:
                return prompted_scores(
                    each, recipe.task, self._gold, texts, recipe.seed, self._cache
                )
        return self._cache.scores(self.model(name), texts, f"{name}, scoring")

    def model(self, name: str) -> ModelFolder:
        """A model folder in the cache, with this member alone."""
        if name not in self._models:
            member = next(member for member in self._recipe.members if member.name == name)
            self._models[name] = self._trained(member)
        return self._models[name]

    def _trained(self, member: Member) -> ModelFolder:
        rows = self.trained_on[member.name] = self._rows(member)
        seed = self._recipe.seed + _SEEDS_APART * member.seed_offset
        alone = Recipe(name=member.name, seed=seed, task=self._recipe.task, members=(member,))
        key = digest(
            history(member, alone.task, rows, seed),
            member.model_dump_json(include={"name", "windows", "exit_margin"}),
            [stamp(member.network.encoder), *(stamp(stage.vectors) for stage in member.stages)],
        )
        return self._cache.model(key, partial(build_model, alone, rows, watch=self._cache.watch))

    def _rows(self, member: Member) -> list[Example]:
        """Only what it trains on, so that a change to other data does not train it again."""
        mixed = {source for stage in member.stages for source in stage.mix}
        everything = not all(stage.mix for stage in member.stages)
        unused = set() if everything else {corpus.source for corpus in self._recipe.data} - mixed
        reads_texts = member.teacher or any(stage.objective != "labels" for stage in member.stages)
        splits = ("train", "unlabelled") if reads_texts else ("train",)
        rows = [row for row in self._examples if row.split in splits and row.source not in unused]
        dev = in_split(self._examples, "dev")
        if self._dev_positives:
            labels = [label for stage in member.stages for label in stage.labels]
            rows += [
                replace(row, split="train")
                for row in only_labels(dev, self._recipe.task, labels)
                if strongest_target(row, self._recipe.task) >= 0.5
            ]
        stops_early = any(stage.patience for stage in member.stages)
        if stops_early and member.hold_out and self._gold:
            dev = in_split(hold_out(self._gold, ["dev"], seed=0, share=member.hold_out), "dev")
            held = {row.text for row in dev}
            rows = [row for row in rows if row.text not in held]
        rows += [row for name in sorted(mixed) for row in self._silver_rows(name)]
        if member.teacher:
            rows = self._taught(rows, member.teacher)
        return rows + dev if stops_early else rows

    def _silver_rows(self, source: str) -> list[Example]:
        for silver in self._recipe.silver:
            if silver.name == source and source not in self._silver:
                unlabelled = ("train", "unlabelled")
                pool = [
                    r for r in self._examples if r.source == silver.pool and r.split in unlabelled
                ]
                classify = partial(self.scores, silver.classifier)
                self._silver[source] = silver_rows(
                    silver, self._recipe.task, self._gold, pool, classify, self._cache
                )
        return self._silver.get(source, [])

    def _taught(self, rows: list[Example], teacher: Teacher) -> list[Example]:
        tree, texts = self._recipe.task, [row.text for row in rows]
        if teacher.model:
            model = ModelFolder.open(teacher.model)
            scores = self._cache.scores(model, texts, "teacher, labelling")
            return taught_rows(rows, tree, scores, model.manifest.task, teacher.gold)
        scores = np.mean([self.scores(name, texts) for name in teacher.members], axis=0)
        return taught_rows(rows, tree, scores, tree, teacher.gold)
