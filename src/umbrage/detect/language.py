"""Notice text in a language that the model was not trained on."""

import os
import re
import threading
from collections.abc import Collection
from functools import cache
from itertools import islice
from typing import Any

from umbrage.text import Lexicon, Normaliser, NormaliserSettings

_WORD = re.compile(r"[^\W\d_]+(?:'[a-z]+)?")
_NON_LATIN_LETTER = re.compile(r"[^\W\d_\x00-\u02ff\u1e00-\u1eff]")
_OTHER_SCRIPTS = re.compile(r"[\u0370-\u1dff\u2e80-\ud7ff\uf900-\ufdff]")
_NAMES = re.compile(r"\b[A-Z][a-z]+(?:,? [A-Z][a-z]+\b)+")
_SAMPLE_CHARACTERS = 2000
_FAMILIAR_WORDS = 3000
_STRANGE_SHARE = 0.45
_LEAST_STRANGE_LETTERS = 7
# Short or misspelt English fits many languages a little better; a foreign text fits one far better.
_ODDS_AGAINST = 15
_loading = threading.Lock()
if hasattr(os, "register_at_fork"):
    # A child that was forked in the middle of loading would wait for the lock for ever.
    os.register_at_fork(
        before=_loading.acquire, after_in_parent=_loading.release, after_in_child=_loading.release
    )


class LanguageGuard:
    """Asks the language identifier, which is slow to load, only about texts with strange words."""

    def __init__(self, languages: Collection[str], lexicon: Lexicon) -> None:
        self._languages = frozenset(languages)
        self._familiar = frozenset(islice(lexicon.ranks, _FAMILIAR_WORDS))
        self._plain = Normaliser(NormaliserSettings(remove=True), lexicon)

    def supports(self, text: str, stated: str | None) -> bool:
        """A stated language, such as `en` or `pt-BR`, is believed."""
        if not self._languages:
            return True
        if stated:
            return re.split("[-_]", stated.strip().lower())[0] in self._languages
        text = text[:_SAMPLE_CHARACTERS]
        if not self._is_strange(text):
            return True
        # A disguise, a link, an emoji or a full name is not another language.
        text = self._plain(text)
        if not self._is_strange(_NAMES.sub(_unless_a_sentence, text)):
            return True
        chances = _chances(text)
        own = max(chances.get(language, 0.0) for language in self._languages)
        return own * (2 if _in_another_script(text) else _ODDS_AGAINST) >= max(chances.values())

    def _is_strange(self, text: str) -> bool:
        words = _WORD.findall(text.lower())
        strange = [word for word in words if word not in self._familiar]
        return _in_another_script(text) or (
            len(strange) >= max(2, _STRANGE_SHARE * len(words))
            and sum(map(len, strange)) >= _LEAST_STRANGE_LETTERS
        )


def latin_part(text: str) -> str:
    """Other scripts become spaces, so that offsets hold."""
    return _OTHER_SCRIPTS.sub(" ", text)


def guess_language(text: str) -> tuple[str, float]:
    """The likeliest language's ISO 639 code, and its probability."""
    return max(_chances(text).items(), key=lambda chance: chance[1])


def _unless_a_sentence(names: re.Match[str]) -> str:
    """Some people start every word with a capital."""
    return names[0] if names[0].count(" ") - names[0].count(",") > 2 else ""


def _in_another_script(text: str) -> bool:
    if text.isascii():
        return False
    letters = _NON_LATIN_LETTER.findall(text)
    # One letter, however often it is repeated, is a face such as (ಠ_ಠ).
    return len(set(letters)) > 1 and 3 * len(letters) >= sum(map(str.isalpha, text))


def _chances(text: str) -> dict[str, float]:
    with _loading:
        identifier = _identifier()
    return dict(identifier.rank(text.lower()))


@cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
