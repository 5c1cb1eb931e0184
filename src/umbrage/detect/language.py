"""Notice text in a language that the model was not trained on."""

import re
import threading
from collections.abc import Collection
from functools import cache
from itertools import islice
from typing import Any

from umbrage.text import Lexicon

_WORD = re.compile(r"[^\W\d_]+")
_SAMPLE_CHARACTERS = 2000
_FAMILIAR_WORDS = 12_000
_STRANGE_SHARE = 0.3
_CONFIDENCE = 0.5
_loading = threading.Lock()


class LanguageGuard:
    def __init__(self, languages: Collection[str], lexicon: Lexicon) -> None:
        self._languages = frozenset(languages)
        self._familiar = frozenset(islice(lexicon.ranks, _FAMILIAR_WORDS))

    def supports(self, text: str, stated: str | None) -> bool:
        """A stated language, such as `en` or `pt-BR`, is believed."""
        if not self._languages:
            return True
        if stated:
            return re.split("[-_]", stated.strip().lower())[0] in self._languages
        words = _WORD.findall(text[:_SAMPLE_CHARACTERS].lower())
        strange = [word for word in words if word not in self._familiar]
        if len(strange) < max(2, _STRANGE_SHARE * len(words)):
            return True
        language, confidence = guess_language(" ".join(words))
        return language in self._languages or confidence <= _CONFIDENCE


def guess_language(text: str) -> tuple[str, float]:
    """The likeliest language's ISO 639 code, and its probability."""
    with _loading:
        identifier = _identifier()
    language, confidence = identifier.classify(text)
    return language, float(confidence)


@cache
def _identifier() -> Any:
    # Loading takes longer than all the rest of start-up, so it waits for a strange text.
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
