"""Find a model's blind spots, with a suite of test cases or with probes of our own."""

import os
from pathlib import Path

from umbrage.detect import Detector
from umbrage.errors import UmbrageError
from umbrage.evaluate.audit.findings import Audit
from umbrage.evaluate.audit.probes import run_probes
from umbrage.evaluate.audit.suite import run_suite
from umbrage.tables import Hints

__all__ = ["Audit", "audit_model"]


def audit_model(
    suite: str | os.PathLike[str] | None = None,
    *,
    detector: Detector | None = None,
    label: str | None = None,
    language: str | None = None,
    hints: Hints | None = None,
) -> Audit:
    """`suite` is in HateCheck's format; `label` is what its hateful cases should get."""
    if suite is not None:
        return run_suite(Path(suite), detector or Detector(), label, language, hints)
    if label or language:
        raise UmbrageError(
            "--label and --language describe a suite.\nName its file, or leave them out."
        )
    return run_probes(detector or Detector())
