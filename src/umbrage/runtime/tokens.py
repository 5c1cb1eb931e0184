"""Normalised text to token ids."""

from collections.abc import Callable
from functools import lru_cache
from pathlib import Path

from tokenizers import Encoding, Tokenizer
from tokenizers.pre_tokenizers import BertPreTokenizer

_CACHED_WORDS = 32_768
_LONGEST_CACHED = 40


class TokenReader:
    def __init__(self, path: Path) -> None:
        self._tokenizer = Tokenizer.from_file(str(path))
        # A comment that contains "[SEP]" is only text.
        self._tokenizer.encode_special_tokens = True
        sample = self._tokenizer.encode("a")
        inner = [at for at, special in enumerate(sample.special_tokens_mask) if not special]
        self.opening: list[int] = sample.ids[: inner[0]]
        self.closing: list[int] = sample.ids[inner[-1] + 1 :]
        self.stops = {self.encode(f"a{mark}").ids[-1] for mark in ".!?"}
        self._by_word = isinstance(self._tokenizer.pre_tokenizer, BertPreTokenizer)
        self._uncased = getattr(self._tokenizer.normalizer, "lowercase", False) is True
        self._remembered: Callable[[str], list[int]] = lru_cache(_CACHED_WORDS)(self._word_ids)

    def encode(self, text: str) -> Encoding:
        """Tokens with their offsets, and without the special ones."""
        return self._tokenizer.encode(text, add_special_tokens=False)

    def ids(self, text: str) -> list[int]:
        """The ids of `encode`, faster: BERT's tokens never cross a space, and most words recur."""
        if not self._by_word:
            return self._plain_ids(text)
        ids: list[int] = []
        for word in text.split(" "):
            ids += self._remembered(word) if len(word) <= _LONGEST_CACHED else self._plain_ids(word)
        return ids

    def _word_ids(self, word: str) -> list[int]:
        """Most new words are a whole token, or a known word before some punctuation."""
        stem = word.rstrip(".,!?")
        if stem and stem != word:
            return self._remembered(stem) + self._remembered(word[len(stem) :])
        is_plain = word.isascii() and word.isalpha() and (self._uncased or word.islower())
        whole = self._tokenizer.token_to_id(word.lower()) if is_plain else None
        return self._plain_ids(word) if whole is None else [whole]

    def _plain_ids(self, text: str) -> list[int]:
        ids: list[int] = self.encode(text).ids
        return ids
