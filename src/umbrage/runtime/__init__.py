"""From text to scores: ONNX sessions, windows and ensembles."""

from umbrage.runtime.scorer import Evidence, Scorer, load_scorer

__all__ = ["Evidence", "Scorer", "load_scorer"]
