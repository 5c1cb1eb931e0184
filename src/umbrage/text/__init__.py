"""The one normaliser that training and scoring share."""

from umbrage.text.lexicon import Lexicon
from umbrage.text.normaliser import Normaliser, NormaliserSettings

__all__ = ["Lexicon", "Normaliser", "NormaliserSettings"]
