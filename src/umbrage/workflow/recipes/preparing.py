"""Find every fault of a recipe and its data, before any training."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from pydantic import ValidationError

from umbrage.bundle import ModelFolder
from umbrage.data.corpora import locate, read_corpus
from umbrage.data.examples import Example, in_split
from umbrage.data.splitting import duplicate_key
from umbrage.data.words import PARTS_OF_SPEECH
from umbrage.errors import UmbrageError
from umbrage.recipe.corpus import Corpus
from umbrage.recipe.loading import Draft, draft_recipe
from umbrage.recipe.references import needed_members
from umbrage.recipe.schema import Member, Recipe
from umbrage.recipe.stage import Stage


@dataclass(frozen=True)
class Prepared:
    recipe: Recipe
    """With only the corpora that were found, and the members that are needed."""
    examples: list[Example]


def prepare(
    name: str,
    data: Path,
    profiles: Sequence[str] = (),
    changes: Sequence[str] = (),
    say: Callable[[str], None] = print,
) -> Prepared:
    draft = draft_recipe(name, profiles, changes)
    faults: list[str] = []
    corpora, notes = [], []
    for corpus in _sound_corpora(draft):
        with _noting(faults):
            if not (found := locate(corpus, data)):
                notes.append(f"{corpus.path} is not in {data}: training goes on without it.")
                continue
            corpora.append(found)
            if found.corpus != corpus.corpus:
                notes.append(f"{corpus.path} is not in {data}: {found.path} stands in for it.")
    if faults:
        faults.append("Name the folder that holds the corpora with --data.")
    examples: list[Example] = []
    if draft.recipe:
        for corpus in corpora:
            with _noting(faults):
                examples += read_corpus(corpus, draft.recipe.task)
        faults += _resource_faults(_trimmed(draft.recipe, corpora))
    recipe = _trimmed(draft.checked(faults), corpora)
    # These need all of the rows, or the network, so they wait until the rest is sound.
    draft.checked([*_row_faults(recipe, examples), *model_faults(recipe)])
    for note in notes:
        say(note)
    return Prepared(recipe, _without_leaks(examples))


@contextmanager
def _noting(faults: list[str]) -> Iterator[None]:
    try:
        yield
    except UmbrageError as error:
        faults.append(str(error))


def _sound_corpora(draft: Draft) -> Iterator[Corpus]:
    listed = draft.settings.get("data")
    for settings in listed if isinstance(listed, list) else ():
        with suppress(ValidationError):
            yield Corpus.model_validate(settings)


def _trimmed(recipe: Recipe, corpora: list[Corpus]) -> Recipe:
    spared = {corpus.source for corpus in recipe.data} - {corpus.source for corpus in corpora}
    spared |= {silver.name for silver in recipe.silver if silver.pool in spared}

    def without_spared(member: Member) -> Member:
        mixes = ({s: n for s, n in stage.mix.items() if s not in spared} for stage in member.stages)
        stages = tuple(
            stage.model_copy(update={"mix": mix or stage.mix})
            for stage, mix in zip(member.stages, mixes, strict=True)
        )
        return member.model_copy(update={"stages": stages})

    members = tuple(map(without_spared, recipe.members))
    recipe = recipe.model_copy(update={"data": tuple(corpora), "members": members})
    needed = needed_members(recipe, recipe.whole_ensemble.names())
    mixed = {s for each in members if each.name in needed for t in each.stages for s in t.mix}
    return recipe.model_copy(
        update={
            "members": tuple(member for member in members if member.name in needed),
            "prompted": tuple(each for each in recipe.prompted if each.name in needed),
            "silver": tuple(silver for silver in recipe.silver if silver.name in mixed),
        }
    )


def _resource_faults(recipe: Recipe) -> list[str]:
    faults: list[str] = []
    for member in recipe.members:
        faults += (fault for stage in member.stages for fault in _word_list_faults(stage))
        if member.teacher and member.teacher.model:
            with _noting(faults):
                taught = ModelFolder.open(member.teacher.model).manifest.task.names
                if {*taught}.isdisjoint(recipe.task.names):
                    faults.append(
                        f"The teacher {member.teacher.model} has none of the task's labels."
                    )
    return faults


def _word_list_faults(stage: Stage) -> Iterator[str]:
    used = {each.name for each in stage.augment} | {n for s in stage.samplers for n in s.using}
    files = [f"{kind}.{part}" for kind in ("index", "data") for part in PARTS_OF_SPEECH]
    if "synonyms" in used and not all((stage.wordnet / file).is_file() for file in files):
        yield (
            f"WordNet is not in {stage.wordnet}. Install Debian's wordnet-base, or get it from "
            "https://wordnet.princeton.edu and add --set wordnet=DIR."
        )
    if "neighbours" in used and stage.vectors and not stage.vectors.is_file():
        yield f"{stage.vectors} is missing. GloVe is at https://nlp.stanford.edu/projects/glove/."


def _row_faults(recipe: Recipe, examples: list[Example]) -> Iterator[str]:
    taught = all(member.teacher for member in recipe.members)
    if not in_split(examples, "train") and not (taught and in_split(examples, "unlabelled")):
        yield "data: there are no training rows"
    if recipe.selection != "all" and not in_split(examples, "dev"):
        yield 'selection: it needs dev rows. Give a corpus hold_out = ["dev"].'
    sources = {example.source for example in examples if example.split in ("train", "unlabelled")}
    sources |= {silver.name for silver in recipe.silver}
    for member in recipe.members:
        named = {s for stage in member.stages for s in (*stage.mix, *stage.hardest)}
        for source in sorted(named - sources):
            yield f"members.{member.name}: the source '{source}' has no training rows"


def model_faults(recipe: Recipe) -> list[str]:
    from umbrage.train.encoders import encoder_config, fetch_config
    from umbrage.train.start import start_depth

    faults: list[str] = []
    depth = cache(start_depth)
    for network in (member.network for member in recipe.members):
        with _noting(faults):
            network.kept_layers(depth(network.encoder))
    for name in {each.model for each in recipe.prompted if not each.address}:
        with _noting(faults):
            fetch_config(name)
    for name in {silver.encoder for silver in recipe.silver if silver.similarity}:
        with _noting(faults):
            encoder_config(name)
    return faults


def _without_leaks(examples: list[Example]) -> list[Example]:
    """An unlabelled text that is also in dev or test would be trained on."""
    held = {duplicate_key(each.text) for each in examples if each.split in ("dev", "test")}
    return [
        example
        for example in examples
        if example.split != "unlabelled" or duplicate_key(example.text) not in held
    ]
