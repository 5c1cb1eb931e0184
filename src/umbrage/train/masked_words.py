"""Continued masked-language-model training, as a network and an objective for the one loop."""

import torch
from tokenizers import Tokenizer
from torch import Tensor, nn
from torch.nn import functional
from transformers import AutoModelForMaskedLM, PreTrainedModel

from umbrage.errors import UmbrageError
from umbrage.recipe.base import find_base
from umbrage.train.batches import Batch

_HIDDEN_SHARE = 0.15
_MASK_TOKENS = ("[MASK]", "<mask>")


class MaskedWords(nn.Module):
    """Hides tokens as BERT's pretraining does, and guesses them. It trains `encoder` in place."""

    def __init__(self, encoder: PreTrainedModel, name: str, tokenizer: Tokenizer) -> None:
        super().__init__()
        masks = [id_ for id_ in map(tokenizer.token_to_id, _MASK_TOKENS) if id_ is not None]
        if not masks:
            raise UmbrageError(f"{name} has no mask token, so it cannot learn masked words.")
        self._mask_id = masks[0]
        self._vocabulary = tokenizer.get_vocab_size()
        self.encoder = encoder
        self.model = (
            AutoModelForMaskedLM.from_config(encoder.config)
            if find_base(name)
            else AutoModelForMaskedLM.from_pretrained(name, dtype=torch.float32)
        )
        setattr(self.model, self.model.base_model_prefix, encoder)
        # Tied to the word embeddings, the decoder would make their sparse gradients dense.
        words = encoder.get_input_embeddings().get_parameter("weight")
        self.model.get_output_embeddings().weight = nn.Parameter(words.detach().clone(), False)

    def forward(self, ids: Tensor, mask: Tensor) -> tuple[Tensor, Tensor]:
        """The logits at the hidden tokens, and their true ids."""
        places = torch.arange(ids.shape[1], device=ids.device)
        inner = (places > 0) & (places < mask.sum(1, keepdim=True) - 1)
        hidden = inner & (torch.rand(ids.shape, device=ids.device) < _HIDDEN_SHARE)
        luck = torch.rand(ids.shape, device=ids.device)
        shown = torch.where(hidden & (luck < 0.9), torch.randint_like(ids, self._vocabulary), ids)
        shown = shown.masked_fill(hidden & (luck < 0.8), self._mask_id)
        # The decoder can cost as much as the encoder, so it sees the hidden tokens alone.
        decoder = self.model.get_output_embeddings()
        with decoder.register_forward_pre_hook(lambda _, inputs: inputs[0][hidden]):
            return self.model(input_ids=shown, attention_mask=mask).logits, ids[hidden]


class MaskedWordsObjective(nn.Module):
    def forward(self, outputs: tuple[Tensor, Tensor], _: Batch) -> Tensor:
        logits, truth = outputs
        return functional.cross_entropy(logits.float(), truth, reduction="sum") / max(1, len(truth))

    on_dev = forward
