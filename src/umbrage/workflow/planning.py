"""All that can be settled, or refused, before training on a user's labels starts."""

from collections import Counter
from dataclasses import dataclass

from umbrage.data import checkup
from umbrage.data.examples import Example, Split, in_split
from umbrage.data.labelled import Labelled
from umbrage.data.readability import unreadable_texts
from umbrage.data.splitting import hold_out, leaked
from umbrage.detect.detector import MAX_TEXT_CHARACTERS
from umbrage.errors import UmbrageError, needs_extra
from umbrage.recipe.base import find_base
from umbrage.recipe.schema import Recipe
from umbrage.text import Normaliser
from umbrage.workflow.defaults import default_architecture, default_member
from umbrage.workflow.languages import languages_of

# Weights, the best weights and the optimiser's two moments, as float32, in an old and a new file.
_CHECKPOINT_BYTES_A_WEIGHT = 4 * 4 * 2
_LARGEST_SEED = 2**32 - 1


@dataclass(frozen=True)
class Plan:
    recipe: Recipe
    examples: list[Example]
    notes: list[str]
    """How the file was read and split."""
    findings: list[str]
    """What in the data will hurt the model."""
    disk_bytes: int


def plan_training(labelled: Labelled, encoder: str, epochs: int | None, seed: int) -> Plan:
    _refuse_unusable(labelled, epochs, seed)
    with needs_extra("train", "Training"):
        from umbrage.export.member import try_export
        from umbrage.train.encoders import longest_input
        from umbrage.train.network import Network
        from umbrage.train.start import load_start

    tree, rows = labelled.tree, labelled.rows
    leaks = leaked(labelled.examples)
    examples = _split(labelled, {*leaks}, seed)
    train = [example.text for example in in_split(examples, "train")]

    base = find_base(encoder)
    start = load_start(default_architecture(encoder, base, None))
    architecture = default_architecture(encoder, base, longest_input(start.encoder))
    try_export(Network(start.encoder, architecture, tree).eval(), start.tokenizer)
    member = default_member(architecture, base, start.encoder.config.hidden_size, examples, epochs)
    recipe = Recipe(
        name=", ".join(labelled.label_columns),
        description="A detector that `umbrage train` made from one file of labelled texts.",
        seed=seed,
        languages=languages_of(train, base),
        task=tree,
        members=(member,),
    )

    normalise = Normaliser(member.normaliser, start.lexicon)
    texts = [normalise(example.text) for example in labelled.examples]
    findings = [
        *checkup.rare_classes(examples, tree),
        *checkup.conflicting_duplicates(labelled.examples, rows),
        *checkup.leaks(leaks, rows),
        *unreadable_texts(texts, rows, start.tokenizer, architecture.window),
    ]
    disk_bytes = start.encoder.num_parameters() * _CHECKPOINT_BYTES_A_WEIGHT
    return Plan(recipe, examples, _notes(labelled, examples), findings, disk_bytes)


def _refuse_unusable(labelled: Labelled, epochs: int | None, seed: int) -> None:
    if epochs is not None and epochs < 1:
        raise UmbrageError(f"epochs must be 1 or more, not {epochs}.")
    if not 0 <= seed <= _LARGEST_SEED:
        raise UmbrageError(f"The seed must be from 0 to {_LARGEST_SEED}, not {seed}.")
    for example, row in zip(labelled.examples, labelled.rows, strict=True):
        if len(example.text) > MAX_TEXT_CHARACTERS:
            raise UmbrageError(
                f"Row {row} has a text of over {MAX_TEXT_CHARACTERS:,} characters.\n"
                "Cut it to the part that its label is about."
            )
    checkup.require_learnable(in_split(labelled.examples, "train"), labelled.tree)


def _split(labelled: Labelled, leaks: set[int], seed: int) -> list[Example]:
    """The file's own split without its leaks, and whatever that lacks drawn from its train rows."""
    kept = [at for at in range(len(labelled.examples)) if at not in leaks]
    examples = [labelled.examples[at] for at in kept]
    groups = [labelled.groups[at] for at in kept] if labelled.groups else []
    given = {example.split for example in examples}
    missing: list[Split] = [] if "dev" in given else ["dev"]
    if all(example.split == "train" for example in labelled.examples):
        missing.append("test")
    return hold_out(examples, missing, seed, groups) if missing else examples


def _notes(labelled: Labelled, examples: list[Example]) -> list[str]:
    splits = Counter(example.split for example in examples)
    origin = "the file's split column" if labelled.has_split else "a seeded, stratified split"
    left_out = {"no label": labelled.unlabelled, "no text": labelled.empty}
    return [
        f"The texts are in '{labelled.text_column}'.",
        *labelled.notes,
        *(
            f"Left out: {checkup.counted(n, 'row')} with {lack}."
            for lack, n in left_out.items()
            if n
        ),
        f"Rows, by {origin}: {splits['train']:,} train, {splits['dev']:,} dev (for thresholds and "
        f"stopping), {splits['test']:,} test (for scores).",
    ]
