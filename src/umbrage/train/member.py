"""Train one member of a recipe, stage by stage."""

import hashlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from random import Random

import torch
from tokenizers import Tokenizer

from umbrage.data.examples import Example, in_split, strongest_target
from umbrage.data.sampling import draw_epochs
from umbrage.labels import LabelTree
from umbrage.recipe.schema import Member
from umbrage.text import Lexicon, Normaliser
from umbrage.train.batches import RowEncoder, collate, group_by_length
from umbrage.train.encoders import load_encoder
from umbrage.train.loop import OnStep, fit
from umbrage.train.network import Network
from umbrage.train.pruning import prune

_PRUNING_ROWS = 1000


@dataclass(frozen=True)
class TrainedMember:
    network: Network
    tokenizer: Tokenizer
    normaliser: Normaliser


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
    torch.manual_seed(seed)
    encoder, tokenizer = load_encoder(member.network)
    lexicon = Lexicon.from_texts(
        (example.text for example in train),
        (strongest_target(example, tree) >= 0.5 for example in train),
    )
    normaliser = Normaliser(member.normaliser, lexicon)
    encode = RowEncoder(normaliser, tokenizer, member.network.window)
    random = Random(seed)
    sample = [encode(example) for example in random.sample(train, min(len(train), _PRUNING_ROWS))]
    prune(encoder, member.network, [collate(rows) for rows in group_by_length(sample, 32, random)])
    network = Network(encoder, member.network, tree)

    history = hashlib.sha256(str(seed).encode())
    history.update(
        member.model_dump_json(include={"network", "normaliser"}, exclude_defaults=True).encode()
    )
    history.update(tree.model_dump_json(exclude={"definitions"}, exclude_defaults=True).encode())
    for example in examples:
        history.update(f"{example.split} {example.source} {example.text}".encode(errors="replace"))
        history.update(example.targets.tobytes())
    checkpoints.mkdir(parents=True, exist_ok=True)
    for number, stage in enumerate(member.stages, 1):
        history.update(stage.model_dump_json(exclude_defaults=True).encode())
        drawn = draw_epochs(train, tree, stage, seed + number)
        fit(
            network,
            stage,
            [[encode(example) for example in epoch] for epoch in drawn],
            [encode(example) for example in in_split(examples, "dev") if stage.patience],
            seed=seed + number,
            checkpoint=checkpoints / f"{member.name}-{number}-{history.hexdigest()[:16]}.pt",
            on_step=watch(f"{member.name}, stage {number} of {len(member.stages)}"),
        )
    return TrainedMember(network, tokenizer, normaliser)
