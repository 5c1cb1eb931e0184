"""Find abusive comments, and say what kind of abuse each is."""

import os
from typing import TYPE_CHECKING

from umbrage.errors import UmbrageError
from umbrage.results import Span, Verdict

if TYPE_CHECKING:
    from umbrage.detect import Detector
    from umbrage.workflow.own_labels import train_model

__all__ = ["Span", "UmbrageError", "Verdict", "load", "train_model"]


def load(
    model: str | os.PathLike[str] | None = None,
    threads: int | None = None,
    *,
    policy: str | os.PathLike[str] | None = None,
) -> "Detector":
    """Open a model folder, or the bundled model. By default `check_many` uses every core."""
    from umbrage.detect import Detector

    return Detector(model, threads, policy)


def __getattr__(name: str) -> object:
    """Training is imported on first use, so that scoring starts quickly."""
    if name == "train_model":
        from umbrage.workflow.own_labels import train_model

        return train_model
    raise AttributeError(f"module 'umbrage' has no attribute '{name}'")
