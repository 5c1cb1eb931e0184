"""Load a pretrained Hugging Face encoder with its tokenizer."""

from collections.abc import Iterator
from contextlib import contextmanager

import torch
import transformers
from tokenizers import Tokenizer
from transformers import AutoConfig, AutoModel, AutoTokenizer, PreTrainedConfig, PreTrainedModel

from umbrage.errors import UmbrageError
from umbrage.recipe.architecture import Architecture

_DROPOUTS = ("hidden_dropout_prob", "attention_probs_dropout_prob", "dropout", "attention_dropout")


def fetch_config(name: str) -> PreTrainedConfig:
    """Only the model's settings, so that a wrong name fails before any training."""
    with _loading(name):
        config: PreTrainedConfig = AutoConfig.from_pretrained(name, trust_remote_code=False)
    return config


def encoder_config(name: str) -> PreTrainedConfig:
    config = fetch_config(name)
    if config.is_encoder_decoder or not hasattr(config, "num_hidden_layers"):
        raise UmbrageError(
            f"{name} is a {config.model_type}, and Umbrage trains encoders alone.\n"
            "Give one such as FacebookAI/roberta-base."
        )
    return config


def load_encoder(architecture: Architecture) -> tuple[PreTrainedModel, Tokenizer]:
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    name = architecture.encoder
    config = adjust_config(encoder_config(name), architecture.dropout)
    with _loading(name):
        # Without a dtype, a checkpoint saved in half precision would train in it.
        encoder = AutoModel.from_pretrained(
            name, config=config, dtype=torch.float32, trust_remote_code=False
        )
        tokenizer = AutoTokenizer.from_pretrained(name, trust_remote_code=False).backend_tokenizer
    tokenizer.no_padding()
    tokenizer.no_truncation()
    return drop_pooler(encoder), tokenizer


def adjust_config(config: PreTrainedConfig, dropout: float | None) -> PreTrainedConfig:
    for key in _DROPOUTS:
        if dropout is not None and hasattr(config, key):
            setattr(config, key, dropout)
    if config.model_type == "big_bird":
        # Its sparse attention starts at 704 tokens, and changes the network's shape on the fly.
        config.attention_type = "original_full"
    return config


def drop_pooler(encoder: PreTrainedModel) -> PreTrainedModel:
    """Heads do their own pooling."""
    if getattr(encoder, "pooler", None) is not None:
        encoder.add_module("pooler", None)
    return encoder


def longest_input(encoder: PreTrainedModel) -> int | None:
    """In tokens. RoBERTa and its kin count positions from after their padding index."""
    positions = getattr(encoder.config, "max_position_embeddings", None)
    return None if positions is None else int(positions) - first_position(encoder)


def first_position(encoder: PreTrainedModel) -> int:
    padding = getattr(getattr(encoder, "embeddings", None), "padding_idx", None)
    return 0 if padding is None else int(padding) + 1


@contextmanager
def _loading(name: str) -> Iterator[None]:
    try:
        yield
    except (OSError, ValueError, AttributeError) as error:
        raise UmbrageError(
            f"The model {name} could not be loaded: {str(error).splitlines()[0]}\n"
            "Give a Hugging Face name, which needs the network once, or a folder."
        ) from error
