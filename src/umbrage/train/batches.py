"""Examples as tensors, in batches of like length so that little is spent on padding."""

from collections.abc import Sequence
from dataclasses import dataclass
from random import Random

import numpy as np
import torch
from numpy.typing import NDArray
from tokenizers import Tokenizer
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from umbrage.data.examples import Example
from umbrage.labels import Scores
from umbrage.text import Normaliser
from umbrage.text.groups import ANY_GROUP

# Rows are sorted by length within this many batches: enough to pad little, few enough to mix.
_BATCHES_PER_POOL = 100


@dataclass(frozen=True, slots=True)
class Row:
    ids: NDArray[np.int32]
    targets: Scores
    marks: Scores | None
    """1 for each token in the marked words, where those are known."""
    names: tuple[int, ...] = ()
    """The places of the tokens that name a group of people."""


@dataclass(frozen=True)
class Batch:
    ids: Tensor
    mask: Tensor
    targets: Tensor
    marks: Tensor
    """NaN where unknown."""
    names: Tensor
    """True at each token that names a group."""


class RowEncoder:
    """Text to token ids, as scoring will do it, up to the first window."""

    def __init__(self, normaliser: Normaliser, tokenizer: Tokenizer, window: int) -> None:
        self._normaliser = normaliser
        self._tokenizer = Tokenizer.from_str(tokenizer.to_str())
        self._tokenizer.enable_truncation(window)
        self._tokenizer.encode_special_tokens = True

    def __call__(self, example: Example) -> Row:
        text = self._normaliser(example.text)
        encoding = self._tokenizer.encode(text)
        named = {at for name in ANY_GROUP.finditer(text) for at in range(*name.span())}
        names = tuple(token for token, (_, end) in enumerate(encoding.offsets) if end - 1 in named)
        marks = None
        if example.marked is not None:
            origins = self._normaliser.with_origins(example.text)[1]
            marks = np.array(
                [
                    end > start and origins[end - 1][0] in example.marked
                    for start, end in encoding.offsets
                ],
                dtype=np.float32,
            )
        return Row(np.array(encoding.ids, dtype=np.int32), example.targets, marks, names)


def group_by_length(rows: Sequence[Row], size: int, random: Random) -> list[list[Row]]:
    shuffled = random.sample(rows, len(rows))
    groups = []
    for start in range(0, len(shuffled), size * _BATCHES_PER_POOL):
        pool = sorted(
            shuffled[start : start + size * _BATCHES_PER_POOL], key=lambda row: len(row.ids)
        )
        groups += [pool[at : at + size] for at in range(0, len(pool), size)]
    random.shuffle(groups)
    return groups


def collate(rows: Sequence[Row], device: torch.device | str = "cpu") -> Batch:
    def padded(arrays: list[NDArray[np.generic]], value: float) -> Tensor:
        tensors = [torch.from_numpy(array) for array in arrays]
        return pad_sequence(tensors, batch_first=True, padding_value=value).to(device)

    unknown = [np.full(len(row.ids), np.nan, dtype=np.float32) for row in rows]
    return Batch(
        ids=padded([row.ids for row in rows], 0).long(),
        mask=padded([np.ones_like(row.ids) for row in rows], 0).long(),
        targets=torch.from_numpy(np.stack([row.targets for row in rows])).to(device),
        marks=padded(
            [
                blank if row.marks is None else row.marks
                for row, blank in zip(rows, unknown, strict=True)
            ],
            np.nan,
        ),
        names=padded([np.isin(np.arange(len(row.ids)), row.names) for row in rows], 0),
    )
