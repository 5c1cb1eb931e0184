"""Load a pretrained Hugging Face encoder with its tokenizer."""

import torch
import transformers
from tokenizers import Tokenizer
from transformers import AutoConfig, AutoModel, AutoTokenizer, PreTrainedConfig, PreTrainedModel

from umbrage.errors import UmbrageError
from umbrage.recipe.architecture import Architecture

_DROPOUTS = ("hidden_dropout_prob", "attention_probs_dropout_prob", "dropout", "attention_dropout")


def load_encoder(architecture: Architecture) -> tuple[PreTrainedModel, Tokenizer]:
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    name = architecture.encoder
    try:
        config = AutoConfig.from_pretrained(name, trust_remote_code=False)
        if config.is_encoder_decoder:
            raise ValueError("it is an encoder with a decoder, and Umbrage trains encoders alone")
        # Without a dtype, a checkpoint saved in half precision would train in it.
        encoder = AutoModel.from_pretrained(
            name,
            config=adjust_config(config, architecture.dropout),
            dtype=torch.float32,
            trust_remote_code=False,
        )
        tokenizer = AutoTokenizer.from_pretrained(name, trust_remote_code=False).backend_tokenizer
    except (OSError, ValueError, AttributeError) as error:
        raise UmbrageError(
            f"The encoder {name} could not be loaded: {str(error).splitlines()[0]}\n"
            "Give a Hugging Face model name, which needs the network once, or a folder."
        ) from error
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
