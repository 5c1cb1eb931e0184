"""The words that a model has seen, which tell a disguised word from a code or a name."""

import json
import math
import re
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

LONGEST_WORD = 20
_LEAST_TEXTS = 4
_WORD = re.compile(r"\b[a-z]+(?:'[a-z]+)?\b")
_STRETCH = re.compile(r"(.)\1\1")
# Under Zipf's law a word's probability is about 0.1 / rank; costs are its negative logarithm.
_WORD_COST = -math.log(0.1)
_UNKNOWN_COST = 14.0


class Lexicon:
    """Lower-case words, commonest first, and those of them that mostly occur in abuse."""

    def __init__(self, words: Iterable[str] = (), rude: Iterable[str] = ()) -> None:
        self.ranks = {word: rank for rank, word in enumerate(words, 1)}
        self.rude = list(rude)
        self._outlines: dict[int, dict[str, list[str]]] = {}

    @classmethod
    def from_texts(cls, texts: Iterable[str], abusive: Iterable[bool | None]) -> "Lexicon":
        """A text that nobody judged says which words exist, but not which are rude."""
        everywhere: Counter[str] = Counter()
        judged: Counter[str] = Counter()
        in_abuse: Counter[str] = Counter()
        for text, is_abusive in zip(texts, abusive, strict=True):
            found = dict.fromkeys(_WORD.findall(text.lower()), 1)
            everywhere.update(found)
            if is_abusive is not None:
                judged.update(found)
            if is_abusive:
                in_abuse.update(found)
        words = [
            word
            for word, count in everywhere.most_common()
            if count >= _LEAST_TEXTS and len(word) <= LONGEST_WORD and not _STRETCH.search(word)
        ]
        return cls(words, (word for word in words if in_abuse[word] > 0.7 * (judged[word] + 5)))

    @classmethod
    def read(cls, path: Path) -> "Lexicon":
        return cls(**json.loads(path.read_bytes()))

    def write(self, path: Path) -> None:
        path.write_text(json.dumps({"words": list(self.ranks), "rude": self.rude}), "utf-8")

    def __contains__(self, word: str) -> bool:
        return word in self.ranks

    def commonest(self, candidates: Iterable[str]) -> str | None:
        known = (word for word in candidates if word in self.ranks)
        return min(known, key=self.ranks.__getitem__, default=None)

    def fill(self, masked: str) -> str | None:
        """The word that fits where each * hides an inner letter. People censor rude ones."""
        alike = (
            self._with_outline(masked[0], len(masked), masked[-1])
            if len(masked) <= LONGEST_WORD
            else []
        )
        fitting = (
            word
            for word in alike
            if all(shown in ("*", letter) for shown, letter in zip(masked, word, strict=True))
        )
        return next(fitting, None)

    def segment(self, letters: str) -> list[str]:
        """The likeliest way to cut unspaced letters into words."""
        costs, cuts = [0.0], [0]
        for end in range(1, len(letters) + 1):
            cost, cut = costs[-1] + _UNKNOWN_COST, end - 1
            for start in range(max(0, end - LONGEST_WORD), end):
                if rank := self.ranks.get(letters[start:end]):
                    cost, cut = min(
                        (cost, cut), (costs[start] + _WORD_COST + math.log(rank), start)
                    )
            costs.append(cost)
            cuts.append(cut)
        words, end = [], len(letters)
        while end:
            words.append(letters[cuts[end] : end])
            end = cuts[end]
        return words[::-1]

    def _with_outline(self, first: str, length: int, last: str) -> list[str]:
        """Rude words first. A length is indexed when it is first asked for."""
        if length not in self._outlines:
            outlines: dict[str, list[str]] = {}
            for word in (*self.rude, *(self.ranks if length > 3 else ())):
                if len(word) == length:
                    outlines.setdefault(word[0] + word[-1], []).append(word)
            self._outlines[length] = outlines
        return self._outlines[length].get(first + last, [])
