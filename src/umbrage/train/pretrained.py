"""Pretrained models that are asked, and not trained."""

from collections.abc import Sequence

import numpy as np
import torch
from transformers import AutoModelForCausalLM, AutoModelForSeq2SeqLM, AutoTokenizer

from umbrage.labels import Scores
from umbrage.recipe.architecture import Architecture
from umbrage.train.batches import Row, collate
from umbrage.train.encoders import fetch_config, load_encoder
from umbrage.train.hardware import best_device
from umbrage.train.heads import Mean

_BATCH = 64
_SENTENCE_TOKENS = 128
_PROMPT_TOKENS = 1024


class SentenceEncoder:
    def __init__(self, name: str) -> None:
        architecture = Architecture(encoder=name)
        self._device = best_device()
        self._encoder, self._tokenizer = load_encoder(architecture)
        torch.nn.Module.to(self._encoder.eval(), self._device)
        self._tokenizer.enable_truncation(_SENTENCE_TOKENS)
        self._pool = Mean(self._encoder.config.hidden_size, architecture)

    @torch.no_grad()
    def __call__(self, texts: Sequence[str]) -> Scores:
        """[texts, width]: mean token states, of length 1."""
        ids = [np.array(self._tokenizer.encode(text).ids, dtype=np.int32) for text in texts]
        order = np.argsort([len(each) for each in ids])
        vectors = np.zeros((len(texts), self._pool.width), dtype=np.float32)
        for start in range(0, len(order), _BATCH):
            places = order[start : start + _BATCH]
            rows = [Row(ids[at], np.zeros(0, np.float32), None) for at in places]
            batch = collate(rows, self._device)
            states = self._encoder(input_ids=batch.ids, attention_mask=batch.mask)[0]
            vectors[places] = torch.nn.functional.normalize(self._pool(states, batch.mask)).cpu()
        return vectors


class LanguageModel:
    """A causal model, or an encoder with a decoder."""

    def __init__(self, name: str) -> None:
        config = fetch_config(name)
        kind = AutoModelForSeq2SeqLM if config.is_encoder_decoder else AutoModelForCausalLM
        self._model = kind.from_pretrained(name, dtype=torch.float32, trust_remote_code=False)
        torch.nn.Module.to(self._model.eval(), best_device())
        self._tokenizer = AutoTokenizer.from_pretrained(name, trust_remote_code=False)
        self._room = getattr(config, "max_position_embeddings", _PROMPT_TOKENS)

    @torch.no_grad()
    def chances(self, prompt: str, answers: Sequence[str]) -> Scores:
        """Of each answer being what follows the prompt, given that one of them is."""
        asked = self._tokenizer(prompt)["input_ids"]
        totals = [self._log_probability(asked, answer) for answer in answers]
        return torch.stack(totals).softmax(0).cpu().numpy()

    def _log_probability(self, asked: list[int], answer: str) -> torch.Tensor:
        device = self._model.device
        apart = self._model.config.is_encoder_decoder
        said = self._tokenizer(
            answer if apart else f" {answer}", add_special_tokens=apart
        ).input_ids
        # A prompt that is too long loses its first examples.
        asked = asked[len(said) - self._room :]
        labels = torch.tensor([said if apart else [-100] * len(asked) + said], device=device)
        inputs = torch.tensor([asked if apart else asked + said], device=device)
        mean_loss: torch.Tensor = self._model(input_ids=inputs, labels=labels).loss
        return -mean_loss * len(said)
