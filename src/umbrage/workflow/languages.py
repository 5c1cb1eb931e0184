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
_MOST_SCATTERED = 0.005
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
    common = {language for language, count in guesses.items() if count >= enough}
    known |= common
    # Scattered guesses mean a language that the guesser confuses with others, or lacks.
    scattered = sum(count for language, count in guesses.items() if language not in known)
    if scattered > (_MOST_SCATTERED * len(foreign) if common else _MOST_STRAYS * len(sample)):
        return ()
    return tuple(sorted(known))


def _english() -> LanguageGuard:
    bundled = find_base(BUNDLED_NAME)
    assert bundled is not None
    return LanguageGuard(["en"], Lexicon.read(bundled.files.lexicon))
