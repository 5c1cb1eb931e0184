"""Measure a model against labels, choose its thresholds, and audit it."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from umbrage.evaluate.audit import Audit, audit_model
    from umbrage.evaluate.evaluation import Evaluation, evaluate_examples, evaluate_file
    from umbrage.evaluate.result import Result

__all__ = ["Audit", "Evaluation", "Result", "audit_model", "evaluate_examples", "evaluate_file"]


def __getattr__(name: str) -> object:
    # These load scikit-learn, which those who need only thresholds should not wait for.
    if name not in __all__:
        raise AttributeError(name)
    module = "audit" if "audit" in name.lower() else "evaluation"
    return getattr(import_module(f"{__name__}.{module}"), name)
