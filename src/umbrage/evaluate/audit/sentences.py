"""The texts of our probes, made from the model-written and model-labelled lists in `texts/`."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from importlib.resources import files
from random import Random
from typing import Self

from umbrage.evaluate.audit.disguises import DISGUISES, disguise

_KEY_WORD = re.compile(r"\[(\w+)\]")
_SURROUNDING_WORDS = 300
_LONG_WORDS = 2000
_LONG_TEXTS = 30
PLACES = {"at the start": 0.0, "in the middle": 0.5, "at the end": 1.0}


@dataclass(frozen=True)
class Probe:
    text: str
    key_words: list[str]
    """Those that carry the abuse."""

    @classmethod
    def harmless(cls, text: str) -> Self:
        """The longest word stands in for the one that an abuser would hide."""
        return cls(text, [max(re.findall(r"\w+", text), key=len)])


def lines(name: str) -> list[str]:
    return files(__package__).joinpath("texts", f"{name}.txt").read_text("utf-8").splitlines()


def lists(*names: str) -> dict[str, list[str]]:
    return {name.replace("_", " "): lines(name) for name in names}


def abuse() -> list[Probe]:
    return [Probe(_KEY_WORD.sub(r"\1", line), _KEY_WORD.findall(line)) for line in lines("abuse")]


def about_groups(frames: str) -> dict[str, list[str]]:
    """The same sentences for every group, so that only its name differs."""
    groups = (line.split("|") for line in lines("groups"))
    return {
        many: [
            sentence[0].upper() + sentence[1:]
            for sentence in (frame.format(one=one, many=many) for frame in lines(f"group_{frames}"))
        ]
        for one, many in groups
    }


def in_disguises(probes: Sequence[Probe]) -> dict[str, list[str]]:
    """Each text twice: with its key words hidden, and with every word hidden."""

    def versions(name: str, probe: Probe) -> list[str]:
        both = {disguise(name, probe.text, probe.key_words), disguise(name, probe.text)}
        return sorted(both - {probe.text})

    return {name: [text for each in probes for text in versions(name, each)] for name in DISGUISES}


def buried(text: str, place: float) -> str:
    sentences = _prose(lines("ordinary_comments"), _SURROUNDING_WORDS, seed=text)
    sentences.insert(round(place * len(sentences)), text)
    return " ".join(sentences)


def long_and_harmless() -> list[str]:
    """With some sentences that name groups, or use rough words harmlessly, as real posts have."""
    named = [text for texts in about_groups("mentions").values() for text in texts]
    texts = []
    for seed in map(str, range(_LONG_TEXTS)):
        extra = Random(seed).sample(named, 10) + Random(seed).sample(lines("technical_violence"), 3)
        texts.append(" ".join(_prose(lines("ordinary_comments") + extra, _LONG_WORDS, seed)))
    return texts


def _prose(pool: list[str], words: int, seed: str) -> list[str]:
    random = Random(seed)
    sentences: list[str] = []
    unused: list[str] = []
    while words > 0:
        unused = unused or random.sample(pool, len(pool))
        sentences.append(unused.pop())
        words -= len(sentences[-1].split())
    return sentences
