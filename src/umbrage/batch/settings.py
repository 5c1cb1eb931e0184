"""What the user asked of a scan."""

from dataclasses import dataclass, field

from umbrage.tables import Format, Hints


@dataclass(frozen=True)
class Settings:
    text_column: str | None = None
    hints: Hints = field(default_factory=Hints)
    keep_going: bool = False
    """Mark a damaged row, where otherwise it stops the scan."""
    only_flagged: bool = False
    worst_first: bool = False
    group_by: list[str] = field(default_factory=list)
    output_format: Format | None = None
    escape: bool = True
