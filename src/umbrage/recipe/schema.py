"""A whole recipe."""

from typing import Literal

from pydantic import Field, NonNegativeFloat, NonNegativeInt

from umbrage.bundle.ensemble import Ensemble
from umbrage.bundle.manifest import Windows
from umbrage.labels import LabelTree
from umbrage.recipe.architecture import Architecture
from umbrage.recipe.corpus import Corpus
from umbrage.recipe.measure import Measure
from umbrage.recipe.stage import Stage
from umbrage.recipe.teaching import NAME, Prompted, Silver, Teacher
from umbrage.schema import Strict
from umbrage.text import NormaliserSettings


class Member(Strict):
    name: str = Field("main", pattern=NAME)
    network: Architecture
    normaliser: NormaliserSettings = NormaliserSettings()
    stages: tuple[Stage, ...] = Field(min_length=1)
    windows: Windows | None = None
    """How long texts are read when scoring; by default, in pieces of the network's window."""
    exit_margin: NonNegativeFloat = 1.5
    """A text leaves early when every label's logit is this far from its threshold."""
    seed_offset: NonNegativeInt = 0
    """Makes members with the same settings differ."""
    teacher: Teacher | None = None
    """Learn this teacher's scores for the rows of every stage, unlabelled ones included."""
    hold_out: float = Field(0.0, ge=0, lt=1)
    """Stop early by this share of the first corpus's training rows, and leave dev unseen."""


class ThresholdRule(Strict):
    """How one label's threshold is fitted on dev. By default: the best F1 on all of its rows."""

    sources: tuple[str, ...] = ()
    least: float = Field(0.0, ge=0, le=1)
    """A floor, for corpora that are far richer in abuse than the texts to be judged."""


class Recipe(Strict):
    name: str
    description: str = ""
    card: str = ""
    """Markdown for the end of the model's card. By default, NAME.md beside NAME.toml."""
    seed: NonNegativeInt = 0
    languages: tuple[str, ...] = ("en",)
    task: LabelTree
    data: tuple[Corpus, ...] = ()
    members: tuple[Member, ...] = Field(min_length=1)
    prompted: tuple[Prompted, ...] = ()
    silver: tuple[Silver, ...] = ()
    ensemble: Ensemble | None = None
    """By default, the average of every member. Only the members that it needs are trained."""
    selection: Literal["all", "power_set", "cautious"] = "all"
    """Which of the ensemble's members to keep, judged on dev by the first measure."""
    fit_thresholds: bool = True
    """Without, every threshold is 0.5."""
    thresholds: dict[str, ThresholdRule] = {}
    measures: tuple[Measure, ...] = Field((Measure(name="top level"),), min_length=1)
    submit_with_dev_positives: bool = False
    """For the test split alone, train the members again with dev's positive rows added."""

    @property
    def member_names(self) -> list[str]:
        return [member.name for member in self.members] + [each.name for each in self.prompted]

    @property
    def whole_ensemble(self) -> Ensemble:
        """The ensemble before any selection."""
        return self.ensemble or Ensemble(members=tuple(self.member_names))
