"""From scores to verdicts: thresholds, languages, policies and explanations."""

from umbrage.detect.detector import MAX_TEXT_CHARACTERS, Detector

__all__ = ["MAX_TEXT_CHARACTERS", "Detector"]
