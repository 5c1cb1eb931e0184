"""Hold rows out for choosing thresholds (dev) and for measuring (test)."""

import re
import string
import unicodedata
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from random import Random

import numpy as np

from umbrage.data.examples import Example, Split, in_split, stack_targets

HELD_OUT_SHARE = 0.125
_IGNORED = re.compile(rf"[\s{re.escape(string.punctuation)}‘’“”…]+")


def duplicate_key(text: str) -> str:
    """The same for texts that differ only in letter case, spacing or punctuation."""
    return _IGNORED.sub("", unicodedata.normalize("NFKC", text).casefold()) or text.strip()


def leaked(examples: Sequence[Example]) -> list[int]:
    """The positions of held-out rows whose text is also trained on."""
    trained = {duplicate_key(example.text) for example in in_split(examples, "train")}
    return [
        position
        for position, example in enumerate(examples)
        if example.split in ("dev", "test") and duplicate_key(example.text) in trained
    ]


def hold_out(
    examples: Sequence[Example],
    splits: Sequence[Split],
    seed: int,
    groups: Sequence[str] = (),
    share: float = HELD_OUT_SHARE,
) -> list[Example]:
    """Move `share` of the training rows to each of `splits`, class by class.

    Duplicates stay together, and so do rows with the same non-empty value in `groups`.
    """
    holds = stack_targets(examples) >= 0.5
    sizes = np.where(holds, holds.sum(0), np.inf)
    # A row counts under its rarest label, so that rare labels are shared out too.
    classes = np.where(holds.any(1), sizes.argmin(1), -1).tolist()
    totals = Counter(classes)
    by_class: dict[int, list[list[int]]] = {}
    for family in _families(examples, groups):
        rarest = min((classes[position] for position in family), key=totals.__getitem__)
        by_class.setdefault(rarest, []).append(family)

    shares: dict[Split, float] = {"train": 1 - share * len(splits)}
    shares |= dict.fromkeys(splits, share)
    random = Random(seed)
    result = list(examples)
    for families in by_class.values():
        random.shuffle(families)
        total = sum(map(len, families))
        room = {split: shares[split] * total for split in shares}
        # Large families go first, while there is room. The very first is always trained on.
        for number, family in enumerate(sorted(families, key=lambda each: len(each) < total / 20)):
            free = {split: (room[split] - len(family) / 2) / shares[split] for split in shares}
            split = max(free, key=free.__getitem__) if number else "train"
            room[split] -= len(family)
            for position in family:
                result[position] = replace(examples[position], split=split)
    return result


def _families(examples: Sequence[Example], groups: Sequence[str]) -> list[list[int]]:
    """The positions of the training rows, joined by duplicate text or by group."""
    leaders = list(range(len(examples)))

    def leader(position: int) -> int:
        while leaders[position] != position:
            leaders[position] = position = leaders[leaders[position]]
        return position

    training = [at for at, example in enumerate(examples) if example.split == "train"]
    first: dict[tuple[str, str], int] = {}
    for at in training:
        keys = [("text", duplicate_key(examples[at].text))]
        if groups and groups[at]:
            keys.append(("group", groups[at]))
        for key in keys:
            leaders[leader(at)] = leader(first.setdefault(key, at))
    families: dict[int, list[int]] = {}
    for at in training:
        families.setdefault(leader(at), []).append(at)
    return list(families.values())
