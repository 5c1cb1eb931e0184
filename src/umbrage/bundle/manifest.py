"""The contents of `model.json`."""

from typing import Annotated, Self

from pydantic import Field, NonNegativeFloat, model_validator

from umbrage.bundle.ensemble import Ensemble
from umbrage.labels import LabelTree
from umbrage.schema import Strict
from umbrage.text import NormaliserSettings

FORMAT = 1
Threshold = Annotated[float, Field(gt=0, le=1)]


class Reference(Strict):
    """What a member scored when it was exported, with no early exit."""

    text: str
    scores: tuple[float, ...]


class Windows(Strict):
    """How a text is read. Sizes are in tokens."""

    whole: int = Field(ge=16)
    """A text up to this long, special tokens included, is read at once."""
    size: int = Field(ge=8)
    """A longer one is read in pieces of this size..."""
    overlap: int = Field(ge=0)
    """...that share at least this much."""
    sentences: bool = False
    """Each of its sentences is a piece too."""
    allowance: NonNegativeFloat = 1.0
    """Each piece is a new chance of a false alarm, so past `free` of them a text's odds are
    divided by pieces / free, to this power."""
    free: int = Field(20, ge=1)

    @model_validator(mode="after")
    def _check_overlap(self) -> Self:
        if self.overlap >= self.size:
            raise ValueError("the overlap must be less than the size")
        return self


class MemberEntry(Strict):
    """One network, whose files are in `members/NAME/`."""

    name: str = Field(pattern=r"^[\w-]+$")
    normaliser: NormaliserSettings
    windows: Windows
    exit_margin: NonNegativeFloat
    references: tuple[Reference, ...] = ()


class Balance(Strict):
    """A line from a score's distance past its threshold to its 50/50 score, both as logits."""

    slope: float = Field(gt=0)
    intercept: float


class Manifest(Strict):
    format: int = FORMAT
    name: str
    languages: tuple[str, ...]
    """ISO 639-1 codes of the languages it was trained on. With none, no language is refused."""
    task: LabelTree
    thresholds: dict[str, Threshold]
    balances: dict[str, Balance] = {}
    """For the labels that had enough held-out rows to fit one."""
    members: tuple[MemberEntry, ...] = Field(min_length=1)
    ensemble: Ensemble | None = None
    """How the members are combined. Without one, several members are averaged."""
    files: dict[str, str] = {}
    """The SHA-256 of each member's files, by path in the folder."""

    @property
    def whole_ensemble(self) -> Ensemble | None:
        """None if the one member speaks for itself."""
        names = tuple(member.name for member in self.members)
        return self.ensemble or (Ensemble(members=names) if len(names) > 1 else None)

    @model_validator(mode="after")
    def _check_ensemble(self) -> Self:
        if self.ensemble and {*self.ensemble.names()} != {each.name for each in self.members}:
            raise ValueError("the ensemble must name exactly the members")
        return self

    @model_validator(mode="after")
    def _check_thresholds(self) -> Self:
        if set(self.thresholds) != set(self.task.thresholded):
            raise ValueError(
                f"thresholds are needed for exactly: {', '.join(self.task.thresholded)}"
            )
        return self
