"""Words that can stand in for others: WordNet's synonyms, and neighbours among word vectors."""

from collections.abc import Callable, Collection, Mapping
from functools import cache
from pathlib import Path

import numpy as np

from umbrage.errors import UmbrageError
from umbrage.labels import Scores

Alternatives = Callable[[str], list[str]]
Embed = Callable[[Collection[str]], Mapping[str, Scores]]
"""The vectors of those words that have one."""

PARTS_OF_SPEECH = ("noun", "verb", "adj", "adv")
_NEIGHBOURS = 5


def wordnet_synonyms(folder: Path) -> Alternatives:
    """The words that share a word's commonest sense in each part of speech."""
    senses: dict[str, list[tuple[bytes, int]]] = {}
    for part in PARTS_OF_SPEECH:
        data = (folder / f"data.{part}").read_bytes()
        for line in (folder / f"index.{part}").read_text("utf-8").splitlines():
            if not line.startswith(" "):
                # The line ends in the place of each sense in the data file, commonest first.
                word, _, count, *rest = line.split()
                senses.setdefault(word, []).append((data, int(rest[-int(count)])))

    def synonyms(word: str) -> list[str]:
        found = []
        for data, start in senses.get(word, ()):
            fields = data[start : data.index(b"|", start)].decode().split()
            # Each word is followed by a number; an adjective may end in a note such as "(p)".
            names = fields[4 : 4 + 2 * int(fields[3], 16) : 2]
            found += [name.partition("(")[0].replace("_", " ") for name in names]
        return [other for other in dict.fromkeys(found) if other != word and other.islower()]

    return synonyms


def nearest_neighbours(vectors: Mapping[str, Scores]) -> Alternatives:
    words = sorted(vectors)
    units = np.array([vectors[word] / (np.linalg.norm(vectors[word]) or 1) for word in words])

    @cache
    def neighbours(word: str) -> list[str]:
        if word not in vectors:
            return []
        nearest = np.argsort(-(units @ vectors[word]), kind="stable")[: _NEIGHBOURS + 1]
        return [words[at] for at in nearest if words[at] != word]

    return neighbours


def read_vectors(path: Path, words: Collection[str]) -> dict[str, Scores]:
    """From GloVe's format: on each line a word, then its numbers."""
    try:
        with path.open(encoding="utf-8-sig") as lines:
            pairs = (line.partition(" ")[::2] for line in lines)
            found = {
                word: np.array(rest.split(), np.float32) for word, rest in pairs if word in words
            }
        np.stack(list(found.values()))
    except ValueError as error:
        raise UmbrageError(
            f"{path} has no usable word vectors.\n"
            "It needs GloVe's format: on each line a word, then its numbers."
        ) from error
    return found
