"""Train one member of a recipe, stage by stage."""

import hashlib
import math
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from random import Random

import torch
from tokenizers import Tokenizer
from torch import nn

from umbrage.data.examples import Example, in_split, stack_targets, strongest_target
from umbrage.data.sampling import draw_epochs, only_labels
from umbrage.labels import LabelTree, Scores
from umbrage.recipe.schema import Member
from umbrage.recipe.stage import Stage
from umbrage.text import Lexicon, Normaliser
from umbrage.train.batches import RowEncoder, collate, group_by_length
from umbrage.train.encoders import longest_input
from umbrage.train.loop import OnStep, fit
from umbrage.train.losses import Objective
from umbrage.train.masked_words import MaskedWords, MaskedWordsObjective
from umbrage.train.mining import hardest_rows
from umbrage.train.network import Network
from umbrage.train.pruning import prune
from umbrage.train.start import load_start

_PRUNING_ROWS = 1000
_SCALE_ROWS = 200


@dataclass(frozen=True)
class TrainedMember:
    network: Network
    tokenizer: Tokenizer
    normaliser: Normaliser
    sample: list[list[int]]
    """The token ids of some training rows, by which export sets its int8 scales."""


def train_member(
    member: Member,
    tree: LabelTree,
    examples: Sequence[Example],
    *,
    seed: int,
    checkpoints: Path,
    watch: Callable[[str], OnStep],
) -> TrainedMember:
    """Checkpoints are named for all that led to them, so only the same run picks one up."""
    train = in_split(examples, "train")
    trained = _untrained(member, tree, train, seed)
    encode = RowEncoder(trained.normaliser, trained.tokenizer, trained.network.architecture.window)
    checkpoints.mkdir(parents=True, exist_ok=True)
    for number, stage in enumerate(member.stages, 1):
        on_step = watch(f"{member.name}, stage {number} of {len(member.stages)}")
        rows = only_labels(train, tree, stage.labels)
        if stage.objective == "masked_words":
            rows += in_split(examples, "unlabelled")
        drawn = draw_epochs(rows, tree, stage, seed + number, partial(_word_vectors, trained))
        dev = only_labels(in_split(examples, "dev") if stage.patience else [], tree, stage.labels)
        so_far = member.model_copy(update={"stages": member.stages[:number]})
        epochs = [hardest_rows(each, stage.hardest, trained.network, encode) for each in drawn]
        torch.manual_seed(seed + number)
        learner, objective = _learner(trained, stage, stack_targets(drawn[0]))
        fit(
            learner,
            objective,
            stage,
            epochs,
            [encode(example) for example in dev],
            seed=seed + number,
            checkpoint=checkpoints / f"{member.name}-{history(so_far, tree, examples, seed)}.pt",
            on_step=on_step,
        )
    trained.network.eval()
    return trained


def history(member: Member, tree: LabelTree, examples: Sequence[Example], seed: int) -> str:
    """A digest of all that decides a member's weights."""
    parts = {"network", "normaliser", "stages"}
    digest = hashlib.sha256(str(seed).encode())
    digest.update(member.model_dump_json(include=parts, exclude_defaults=True).encode())
    digest.update(tree.model_dump_json(exclude={"definitions"}, exclude_defaults=True).encode())
    for example in examples:
        digest.update(f"{example.split} {example.source} {example.text}".encode(errors="replace"))
        digest.update(example.targets.tobytes())
    return digest.hexdigest()[:16]


def _untrained(member: Member, tree: LabelTree, train: list[Example], seed: int) -> TrainedMember:
    torch.manual_seed(seed)
    start = load_start(member.network)
    lexicon = Lexicon.from_texts(
        (example.text for example in train),
        (_is_abusive(example, tree) for example in train),
    )
    normaliser = Normaliser(member.normaliser, start.extend(lexicon))
    window = min(member.network.window, longest_input(start.encoder) or member.network.window)
    encode = RowEncoder(normaliser, start.tokenizer, window)
    random = Random(seed)
    sample = [encode(example) for example in random.sample(train, min(len(train), _PRUNING_ROWS))]
    batches = [collate(rows) for rows in group_by_length(sample, 32, random)]
    prune(start.encoder, member.network, batches)
    network = Network(start.encoder, member.network.model_copy(update={"window": window}), tree)
    start.hand_over(network)
    scale_rows = [row.ids.tolist() for row in sample[:_SCALE_ROWS]]
    return TrainedMember(network, start.tokenizer, normaliser, scale_rows)


def _is_abusive(example: Example, tree: LabelTree) -> bool | None:
    """Unknown without the first label, which is the most general."""
    judged = not math.isnan(example.targets[tree.thresholded_columns[0]])
    return strongest_target(example, tree) >= 0.5 if judged else None


def _learner(trained: TrainedMember, stage: Stage, targets: Scores) -> tuple[nn.Module, nn.Module]:
    """What a stage trains, and its loss. Every stage trains the same encoder."""
    network = trained.network
    if stage.objective == "masked_words":
        name = network.architecture.encoder
        return MaskedWords(network.encoder, name, trained.tokenizer), MaskedWordsObjective()
    return network, Objective(stage.loss, network, targets)


def _word_vectors(trained: TrainedMember, words: Collection[str]) -> dict[str, Scores]:
    """The encoder's embeddings of those words that are one token."""
    table = trained.network.encoder.get_input_embeddings().get_parameter("weight").detach()
    encode = partial(trained.tokenizer.encode, add_special_tokens=False)
    # Byte-level tokenizers keep the space before a word as part of it.
    tokens = {word: encode(f" {word}").ids for word in words}
    return {word: table[ids[0]].numpy() for word, ids in tokens.items() if len(ids) == 1}
