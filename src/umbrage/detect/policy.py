"""A community's own rules, laid over a model's judgement."""

import re
import tomllib
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

import numpy as np
from pydantic import ValidationError

from umbrage.bundle.manifest import Threshold
from umbrage.errors import UmbrageError
from umbrage.labels import LabelTree, Scores
from umbrage.schema import Strict, list_faults
from umbrage.text import Lexicon, Normaliser

# An allowed term may be a mere word or may name the people attacked, so both readings are tried.
_STAND_INS = ("person", "immigrant")


class Policy(Strict):
    thresholds: dict[str, Threshold] = {}
    ignore: tuple[str, ...] = ()
    flag: tuple[str, ...] = ()
    allow: tuple[str, ...] = ()


def read_policy(path: Path, tree: LabelTree) -> Policy:
    try:
        policy = Policy.model_validate(tomllib.loads(path.read_text("utf-8-sig")))
    except OSError as error:
        raise UmbrageError(f"The policy {path} cannot be read: {error.strerror}.") from error
    except ValidationError as error:
        raise UmbrageError(
            f"The policy {path} has faults:\n{list_faults(error)}\n"
            f"Its keys are {', '.join(Policy.model_fields)}."
        ) from error
    except ValueError as error:
        raise UmbrageError(f"The policy {path} is not valid TOML in UTF-8: {error}") from error
    if unknown := {*policy.thresholds, *policy.ignore} - {*tree.thresholded}:
        raise UmbrageError(
            f"The policy {path} names labels that the model lacks: {', '.join(sorted(unknown))}.\n"
            f"It has: {', '.join(tree.thresholded)}."
        )
    if both := {term.casefold() for term in policy.flag} & {
        term.casefold() for term in policy.allow
    }:
        raise UmbrageError(
            f"The policy {path} both flags and allows: {', '.join(sorted(both))}. Keep one of them."
        )
    return policy


class Terms:
    """Whole words and phrases, found in any letter case and under any disguise."""

    def __init__(self, terms: Sequence[str], normaliser: Normaliser) -> None:
        # A disguise is only undone into a known word, so the terms' own words must be known.
        words = [word for term in terms for word in term.lower().split() if word.isalpha()]
        self._normaliser = normaliser
        if words:
            known = normaliser.lexicon
            lexicon = Lexicon(dict.fromkeys([*words, *known.ranks]), [*words, *known.rude])
            self._normaliser = Normaliser(normaliser.settings, lexicon)
        plain = sorted(filter(None, map(self._normaliser, terms)), key=len, reverse=True)
        either = "|".join(map(re.escape, plain))
        self._pattern = re.compile(rf"(?<!\w)(?:{either})(?!\w)", re.IGNORECASE) if plain else None

    def find(self, text: str) -> Iterator[tuple[int, int]]:
        """Where the terms stand in the text as it was typed."""
        if self._pattern and self._pattern.search(self._normaliser(text)):
            normalised, origins = self._normaliser.with_origins(text)
            for match in self._pattern.finditer(normalised):
                yield origins[match.start()][0], origins[match.end() - 1][1]


def discount_allowed(
    text: str,
    places: list[tuple[int, int]],
    scores: Scores,
    score_many: Callable[[list[str]], list[Scores]],
    tree: LabelTree,
) -> Scores:
    """Keep of each score only what the text still earns with other words in those places."""
    edges = [0, *(edge for place in places for edge in place), len(text)]
    around = [text[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True)]
    without = np.max(score_many([stand_in.join(around) for stand_in in _STAND_INS]), axis=0)
    outermost = tree.columns([tree.lineage(name)[0] for name in tree.names])
    kept: Scores = scores * np.minimum(1, without / np.maximum(scores, 1e-12))[outermost]
    if tree.negative is not None:
        kept[tree.names.index(tree.negative)] = 1 - kept[tree.thresholded_columns].sum()
    return kept
