"""Turn a member of a model folder back into a network that can be trained."""

from dataclasses import dataclass

import torch
from tokenizers import Tokenizer
from transformers import AutoConfig, AutoModel

from umbrage.bundle.folder import damaged
from umbrage.recipe.base import StoredMember
from umbrage.runtime.weights import read_weights
from umbrage.text import Lexicon, Normaliser
from umbrage.train.encoders import adjust_config, drop_pooler
from umbrage.train.network import Network


@dataclass(frozen=True)
class Restored:
    network: Network
    tokenizer: Tokenizer
    normaliser: Normaliser


def restore(member: StoredMember, dropout: float | None = None) -> Restored:
    """The weights are the int8 ones, as floats. `dropout` replaces the encoder's own."""
    config = adjust_config(AutoConfig.for_model(**member.config), dropout)
    encoder = drop_pooler(
        AutoModel.from_config(config, dtype=torch.float32, trust_remote_code=False)
    )
    network = Network(encoder, member.architecture, member.model.manifest.task)
    stored = read_weights(member.files.graph)
    try:
        network.load_state_dict(
            {name: torch.from_numpy(stored[name]) for name, _ in network.named_parameters()},
            strict=False,
        )
    except (KeyError, RuntimeError) as error:
        raise damaged(member.model.path, "its graph does not fit its network.json") from error
    return Restored(
        network.eval(),
        Tokenizer.from_file(str(member.files.tokenizer)),
        Normaliser(member.entry.normaliser, Lexicon.read(member.files.lexicon)),
    )
