"""Faults that no one key shows: names that refer to nothing, and parts that do not fit."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator

from umbrage.labels import ROOT
from umbrage.recipe.schema import Member, Recipe

MOST_SEARCHED_MEMBERS = 16


def reference_faults(recipe: Recipe) -> Iterator[str]:
    labels = recipe.task.names
    names = Counter(name.casefold() for name in recipe.member_names)
    yield from (f"members: two are named '{name}'" for name in names if names[name] > 1)
    for number, corpus in enumerate(recipe.data):
        mentioned = [*filter(None, corpus.map.values()), *corpus.labels, *corpus.unknown]
        yield from _unknown(f"data.{number}", mentioned, labels, "label")
    yield from _unknown("thresholds", recipe.thresholds, recipe.task.thresholded, "top-level label")
    # A fault that members share, through a template or `--set`, is named for the first.
    shared: dict[str, str] = {}
    for member in recipe.members:
        for fault in _member_faults(member, recipe):
            shared.setdefault(fault.partition(": ")[2], fault)
    yield from shared.values()
    for prompted in recipe.prompted:
        finest = [name for name in labels if not recipe.task.children(name)]
        answers = filter(None, prompted.answers.values())
        yield from _unknown(f"prompted.{prompted.name}.answers", answers, finest, "finest label")
    for silver in recipe.silver:
        key = f"silver.{silver.name}"
        yield from _unknown(f"{key}.classifier", [silver.classifier], recipe.member_names, "member")
        pools = [corpus.source for corpus in recipe.data]
        yield from _unknown(f"{key}.pool", [silver.pool], pools, "source")
    for number, measure in enumerate(recipe.measures):
        if all(name.count("/") + 1 != measure.depth for name in labels):
            yield f"measures.{number}.depth: the task has no labels {measure.depth} deep"
    yield from _ensemble_faults(recipe)


def needed_members(recipe: Recipe, names: Iterable[str]) -> list[str]:
    """These members, and all whose labels they learn from."""
    needed = list(names)
    for name in needed:
        needed += [other for other in _teachers(recipe, name) if other not in needed]
    return needed


def _teachers(recipe: Recipe, name: str) -> list[str]:
    member = next((member for member in recipe.members if member.name == name), None)
    if member is None:
        return []
    mixed = {source for stage in member.stages for source in stage.mix}
    classifiers = [silver.classifier for silver in recipe.silver if silver.name in mixed]
    return [*(member.teacher.members if member.teacher else ()), *classifiers]


def _member_faults(member: Member, recipe: Recipe) -> Iterator[str]:
    key = f"members.{member.name}"
    if member.teacher:
        yield from _unknown(f"{key}.teacher", member.teacher.members, recipe.member_names, "member")
    if member.name in needed_members(recipe, _teachers(recipe, member.name)):
        yield f"{key}: it would have to learn from its own labels"
    if member.stages[-1].objective != "labels":
        yield f"{key}.stages: the last stage must teach labels"
    sources = [*(corpus.source for corpus in recipe.data), *(each.name for each in recipe.silver)]
    for number, stage in enumerate(member.stages):
        mentioned = [*stage.labels, *stage.loss.weights, *stage.loss.class_weights]
        yield from _unknown(f"{key}.stages.{number}", mentioned, recipe.task.names, "label")
        # The open corpora's sources are known only when they have been read.
        if all(corpus.corpus != "open" for corpus in recipe.data):
            varied = [name for each in stage.augment for name in each.sources]
            mentioned = [*stage.mix, *stage.hardest, *varied]
            yield from _unknown(f"{key}.stages.{number}", mentioned, sources, "source")
        if stage.objective == "masked_words" and stage.watch != "loss":
            yield f"{key}.stages.{number}.watch: masked words have only a loss to watch"


def _ensemble_faults(recipe: Recipe) -> Iterator[str]:
    tree, ensemble = recipe.task, recipe.whole_ensemble
    yield from _unknown("ensemble.members", ensemble.names(), recipe.member_names, "member")
    prompted = {each.name for each in recipe.prompted}
    if prompted.issuperset(ensemble.names()):
        yield "ensemble.members: a model folder needs a member that is not prompted"
    for part in ensemble.walk():
        if (part is not ensemble or part.rule == "by_label") and prompted & {*part.members}:
            yield "ensemble.members: a prompted member cannot be nested, or answer for a label"
        if part.rule == "by_label" and (ROOT in tree.exclusive or tree.requires):
            yield "ensemble.rule: by_label needs independent top-level labels"
        elif part.rule == "by_label" and sorted(part.labels) != sorted(tree.top_level):
            yield f"ensemble.labels: list each of these once: {', '.join(tree.top_level)}"
    if recipe.selection != "all" and ensemble.rule == "by_label":
        yield "selection: by_label needs all of its members"
    if recipe.selection != "all" and len(ensemble.members) > MOST_SEARCHED_MEMBERS:
        yield f"selection: the subsets of more than {MOST_SEARCHED_MEMBERS} members are too many"


def _unknown(key: str, names: Iterable[str], known: Collection[str], kind: str) -> Iterator[str]:
    for name in dict.fromkeys(names):
        if name not in known:
            yield f"{key}: '{name}' is not a {kind} (there are: {', '.join(dict.fromkeys(known))})"
