"""The texts of our probes, made from the model-written and model-labelled lists in `texts/`."""

import re
from dataclasses import dataclass
from importlib.resources import files
from random import Random

_KEY_WORD = re.compile(r"\[(\w+)\]")
_SURROUNDING_WORDS = 300
_LONG_WORDS = 2000
_LONG_TEXTS = 30
PLACES = {"at the start": 0.0, "in the middle": 0.5, "at the end": 1.0}


@dataclass(frozen=True)
class Probe:
    text: str
    key_words: list[str]


def lines(name: str) -> list[str]:
    return files(__package__).joinpath("texts", f"{name}.txt").read_text("utf-8").splitlines()


def abuse() -> list[Probe]:
    return [Probe(_KEY_WORD.sub(r"\1", line), _KEY_WORD.findall(line)) for line in lines("abuse")]


def about_groups(frames: str) -> dict[str, list[str]]:
    """The same sentences for every group, so that only its name differs."""
    groups = (line.split("|") for line in lines("groups"))
    return {
        many: [
            sentence[0].upper() + sentence[1:]
            for sentence in (frame.format(one=one, many=many) for frame in lines(frames))
        ]
        for one, many in groups
    }


def buried(text: str, place: float) -> str:
    sentences = _prose(lines("ordinary"), _SURROUNDING_WORDS, seed=text)
    sentences.insert(round(place * len(sentences)), text)
    return " ".join(sentences)


def long_and_harmless() -> list[str]:
    """With some sentences that name groups, or use rough words harmlessly, as real posts have."""
    named = [text for texts in about_groups("group_mentions").values() for text in texts]
    texts = []
    for seed in map(str, range(_LONG_TEXTS)):
        extra = Random(seed).sample(named, 10) + Random(seed).sample(lines("technical"), 3)
        texts.append(" ".join(_prose(lines("ordinary") + extra, _LONG_WORDS, seed)))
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
