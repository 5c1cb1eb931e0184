"""The page that `umbrage scan --report` writes."""

from pathlib import Path

from umbrage.batch.summary import Summary
from umbrage.report.page import write_page

_SHOWN_GROUPS = 25


def write_scan_report(path: Path, summary: Summary, model: str) -> None:
    # The page gets passed around, so it does not show where the files are kept.
    names = [Path(name).name for name in summary.inputs]
    title = names[0] if len(names) == 1 else f"{len(names):,} files"
    write_page(path, "scan.html", summary=summary, title=title, model=model, groups=_SHOWN_GROUPS)
