"""Work out which languages a model trained on some texts should accept."""

from collections import Counter
from collections.abc import Sequence
from random import Random

from umbrage.detect.language import LanguageGuard, guess_language
from umbrage.recipe.base import BUNDLED_NAME, StoredMember, find_base
from umbrage.text import Lexicon

_MOST_TEXTS = 3000
_LEAST_TEXTS = 3
_LEAST_SHARE = 0.02
_MOST_REFUSED = 0.002
# An English forum has the odd foreign comment, which teaches nothing of its language.
_MOST_STRAYS = 0.05


def languages_of(texts: Sequence[str], base: StoredMember | None) -> tuple[str, ...]:
    """The base's languages and those of the texts. Empty, which refuses none, when in doubt."""
    if base and not base.model.manifest.languages:
        return ()
    known = set(base.model.manifest.languages if base else ())
    sample = Random(0).sample(texts, min(len(texts), _MOST_TEXTS))
    enough = max(_LEAST_TEXTS, _LEAST_SHARE * len(sample))
    english = _english()
    foreign = [text for text in sample if not english.supports(text, None)]
    if len(sample) - len(foreign) >= enough:
        known.add("en")
    guesses = Counter(guess_language(text.lower())[0] for text in foreign)
    known |= {language for language, count in guesses.items() if count >= enough}
    # What is still refused is in a language that the guesser confuses with others, or lacks.
    guard = LanguageGuard(known, Lexicon.read(base.files.lexicon) if base else Lexicon())
    refused = sum(not guard.supports(text, None) for text in sample)
    if refused > len(sample) * (_MOST_STRAYS if known == {"en"} else _MOST_REFUSED):
        return ()
    return tuple(sorted(known))


def _english() -> LanguageGuard:
    bundled = find_base(BUNDLED_NAME)
    assert bundled is not None
    return LanguageGuard(["en"], Lexicon.read(bundled.files.lexicon))
