"""Load a pretrained encoder with its tokenizer."""

import torch
import transformers
from tokenizers import Tokenizer
from transformers import AutoConfig, AutoModel, AutoTokenizer, PreTrainedModel

from umbrage.errors import UmbrageError
from umbrage.recipe.architecture import Architecture


def load_encoder(architecture: Architecture) -> tuple[PreTrainedModel, Tokenizer]:
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    name = architecture.encoder
    try:
        config = AutoConfig.from_pretrained(name)
        for key in ("hidden_dropout_prob", "attention_probs_dropout_prob"):
            if architecture.dropout is not None and hasattr(config, key):
                setattr(config, key, architecture.dropout)
        # Without a dtype, a checkpoint saved in half precision would train in it.
        encoder = AutoModel.from_pretrained(name, config=config, dtype=torch.float32)
        tokenizer = AutoTokenizer.from_pretrained(name).backend_tokenizer
    except (OSError, ValueError) as error:
        raise UmbrageError(
            f"The encoder {name} could not be loaded: {str(error).splitlines()[0]}\n"
            "Give a Hugging Face model name, which needs the network once, or a folder."
        ) from error
    if getattr(encoder, "pooler", None) is not None:
        encoder.pooler = None
    tokenizer.no_padding()
    tokenizer.no_truncation()
    return encoder, tokenizer
