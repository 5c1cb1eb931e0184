"""Find abusive comments, and say what kind of abuse each is."""

import os
from typing import TYPE_CHECKING

from umbrage.errors import UmbrageError
from umbrage.results import Span, Verdict

if TYPE_CHECKING:
    from umbrage.detect import Detector

__all__ = ["Span", "UmbrageError", "Verdict", "load"]


def load(
    model: str | os.PathLike[str] | None = None,
    threads: int | None = None,
    *,
    policy: str | os.PathLike[str] | None = None,
) -> "Detector":
    """Open a model folder, or the bundled model. `check_many` uses every core unless told not to."""
    from umbrage.detect import Detector

    return Detector(model, threads, policy)
