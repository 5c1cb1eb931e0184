"""An audit as a page."""

import os
from pathlib import Path

from umbrage.evaluate.audit import Audit
from umbrage.report.page import write_page


def write_audit(audit: Audit, path: str | os.PathLike[str]) -> None:
    write_page(Path(path), "audit.html", audit=audit)
