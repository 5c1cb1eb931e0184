"""Named ways to vary an example. None of them changes a negation, or a group's name in abuse."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from random import Random

import numpy as np

from umbrage.data import groups
from umbrage.data.examples import Example, strongest_target
from umbrage.labels import LabelTree
from umbrage.recipe.stage import Augmentation

_HARMLESS = 0.1
_BURIED_WORDS = (25, 55)
_SOMEONE_CLOSE = re.compile(
    r"\b(my|our) (?=(?:best |old |new )?(?:friend|brother|sister|mom|mum|dad|mother|father|wife|"
    r"husband|son|daughter|cousin|uncle|aunt|neighbou?r|co-?worker|boss|roommate|teacher|family|"
    r"boyfriend|girlfriend|partner|buddy|parent|kid|grand\w+|doctor)s?\b)",
    re.IGNORECASE,
)
_INTERCHANGEABLE = [
    (re.compile(rf"\b(?:{'|'.join(names)})\b", re.IGNORECASE), names)
    for names in (groups.ADJECTIVES, groups.PLURALS)
]
_LONG_WORD = re.compile(r"\b[a-z]{5,}\b(?!')")
_NEGATIONS = frozenset({"never", "cannot", "neither", "nothing", "nobody", "without"})


class Augmenter:
    def __init__(self, examples: Sequence[Example], tree: LabelTree, random: Random) -> None:
        self._tree = tree
        self._random = random
        self._filler = [
            example.text
            for example in examples
            if self._is_harmless(example)
            and not np.isnan(example.targets[tree.thresholded_columns]).any()
        ]
        self._parts: dict[str, Callable[[Example], str]] = {
            "bury": self._bury,
            "name_group": self._name_group,
            "swap_group": self._swap_group,
            "typo": self._typo,
        }

    def vary(self, example: Example, augmentations: Sequence[Augmentation]) -> Example:
        for augmentation in augmentations:
            applies = not augmentation.sources or example.source in augmentation.sources
            if applies and self._random.random() < augmentation.share:
                text = self._parts[augmentation.name](example)
                if text != example.text:
                    example = replace(example, text=text, marked=None)
        return example

    def _is_harmless(self, example: Example) -> bool:
        return strongest_target(example, self._tree) < _HARMLESS

    def _bury(self, example: Example) -> str:
        """Put harmless words around the text, cut off as a window's edges would cut them."""
        room = self._random.randint(*_BURIED_WORDS) - len(example.text.split())
        if room <= 0 or not self._filler:
            return example.text
        before = self._random.randint(0, room)
        left, right = (" ".join(self._random.choices(self._filler, k=6)).split() for _ in range(2))
        return " ".join(
            [*left[max(0, len(left) - before) :], example.text, *right[: room - before]]
        )

    def _name_group(self, example: Example) -> str:
        """In a harmless text, say which group the writer's friend or relative belongs to."""
        if not self._is_harmless(example):
            return example.text
        group = self._random.choice(groups.ADJECTIVES)
        return _SOMEONE_CLOSE.sub(rf"\1 {group} ", example.text, count=1)

    def _swap_group(self, example: Example) -> str:
        """What is harmless about one group is harmless about another."""
        text = example.text
        for pattern, names in _INTERCHANGEABLE if self._is_harmless(example) else ():
            text = pattern.sub(self._random.choice(names), text, count=1)
        return text

    def _typo(self, example: Example) -> str:
        """Drop a letter, swap two, or lose a space."""
        text = example.text
        words = [
            word
            for word in _LONG_WORD.finditer(text)
            if word[0] not in _NEGATIONS and not groups.ANY_GROUP.match(word[0])
        ]
        if not words:
            return text
        start, end = self._random.choice(words).span()
        at = self._random.randint(start + 1, end - 3)
        return self._random.choice(
            [
                text[:at] + text[at + 1 :],
                text[:at] + text[at + 1] + text[at] + text[at + 2 :],
                text[:end] + text[end:].lstrip(),
            ]
        )
