"""Named ways to vary an example. None changes a negation, nor a group without its labels."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property
from random import Random

import numpy as np

from umbrage.data.examples import Example, strongest_target
from umbrage.data.naming import name_group
from umbrage.data.retargeting import retarget
from umbrage.data.words import (
    Alternatives,
    Embed,
    nearest_neighbours,
    read_vectors,
    wordnet_synonyms,
)
from umbrage.labels import LabelTree
from umbrage.recipe.stage import Augmentation, Stage
from umbrage.text import groups

_HARMLESS = 0.1
_BURIED_WORDS = (18, 42)
_INTERCHANGEABLE = [
    (re.compile(rf"\b(?:{'|'.join(names)})\b", re.IGNORECASE), names)
    for names in (groups.ADJECTIVES, groups.PLURALS)
]
_LONG_WORD = re.compile(r"\b[a-z]{5,}\b(?!')")
_NEGATIONS = frozenset({"never", "cannot", "neither", "nothing", "nobody", "without"})
_CONTENT_WORD = re.compile(r"\b[a-z]{4,}\b(?!['’])")
_ANY_NEGATION = re.compile(
    rf"\b(?:no|non|none|not|nor|cant|wont|dont|didnt|doesnt|isnt|{'|'.join(_NEGATIONS)})\b|n['’]t\b"
)
_REPLACED_SHARE = 0.1


class Augmenter:
    def __init__(
        self,
        examples: Sequence[Example],
        tree: LabelTree,
        stage: Stage,
        random: Random,
        embed: Embed,
    ) -> None:
        self.tree = tree
        self.random = random
        self._examples = examples
        self._stage = stage
        self._embed = embed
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
            "drop_words": self._drop_words,
            "synonyms": lambda example: self._replace_words(example.text, self._synonyms),
            "neighbours": lambda example: self._replace_words(example.text, self._neighbours),
        }

    def vary(self, example: Example, augmentations: Sequence[Augmentation]) -> Example:
        for augmentation in augmentations:
            applies = not augmentation.sources or example.source in augmentation.sources
            if applies and self.random.random() < augmentation.share:
                example = self.change(example, augmentation.name)
        return example

    def change(self, example: Example, augmentation: str) -> Example:
        if augmentation == "retarget":
            return retarget(example, self.tree, self.random)
        text = self._parts[augmentation](example)
        return example if text == example.text else replace(example, text=text, marked=None)

    def _is_harmless(self, example: Example) -> bool:
        return strongest_target(example, self.tree) < _HARMLESS

    def _bury(self, example: Example) -> str:
        """Put harmless words around the text, cut off as a window's edges would cut them."""
        room = self.random.randint(*_BURIED_WORDS) - len(example.text.split())
        if room <= 0 or not self._filler:
            return example.text
        before = self.random.randint(0, room)
        left, right = (" ".join(self.random.choices(self._filler, k=6)).split() for _ in range(2))
        return " ".join(
            [*left[max(0, len(left) - before) :], example.text, *right[: room - before]]
        )

    def _name_group(self, example: Example) -> str:
        harmless = self._is_harmless(example)
        return name_group(example.text, self.random) if harmless else example.text

    def _swap_group(self, example: Example) -> str:
        """What is harmless about one group is harmless about another."""
        text = example.text
        for pattern, names in _INTERCHANGEABLE if self._is_harmless(example) else ():
            text = pattern.sub(self.random.choice(names), text, count=1)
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
        start, end = self.random.choice(words).span()
        at = self.random.randint(start + 1, end - 3)
        return self.random.choice(
            [
                text[:at] + text[at + 1 :],
                text[:at] + text[at + 1] + text[at] + text[at + 2 :],
                text[:end] + text[end:].lstrip(),
            ]
        )

    def _drop_words(self, example: Example) -> str:
        """Lose a tenth of the words of a longer text, so that it cannot be learnt by heart."""
        words = example.text.split()
        if len(words) < 1 / _REPLACED_SHARE or example.marked:
            return example.text
        return " ".join(
            word
            for word in words
            if self.random.random() > _REPLACED_SHARE or _is_essential(word.lower())
        )

    def _replace_words(self, text: str, alternatives: Alternatives) -> str:
        """Put alternatives in the place of a tenth of the words, and of at least one."""
        choices = [
            (word, others)
            for word in _CONTENT_WORD.finditer(text)
            if _is_replaceable(word[0])
            and (others := list(filter(_is_replaceable, alternatives(word[0]))))
        ]
        count = min(len(choices), max(1, round(_REPLACED_SHARE * len(text.split()))))
        for at in sorted(self.random.sample(range(len(choices)), count), reverse=True):
            word, others = choices[at]
            text = text[: word.start()] + self.random.choice(others) + text[word.end() :]
        return text

    @cached_property
    def _synonyms(self) -> Alternatives:
        return wordnet_synonyms(self._stage.wordnet)

    @cached_property
    def _neighbours(self) -> Alternatives:
        words = {word for example in self._examples for word in _CONTENT_WORD.findall(example.text)}
        path = self._stage.vectors
        return nearest_neighbours(read_vectors(path, words) if path else self._embed(words))


def _is_replaceable(word: str) -> bool:
    # WordNet takes "will" for a testament, and "have" for a rich person.
    from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

    return word not in ENGLISH_STOP_WORDS and not _is_essential(word)


def _is_essential(word: str) -> bool:
    return bool(_ANY_NEGATION.search(word) or groups.ANY_GROUP.search(word))
