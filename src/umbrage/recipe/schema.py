"""A whole recipe."""

from pathlib import Path
from typing import Literal

from pydantic import Field, NonNegativeFloat

from umbrage.bundle.manifest import Windows
from umbrage.labels import LabelTree
from umbrage.recipe.architecture import Architecture
from umbrage.recipe.stage import Stage
from umbrage.schema import Strict
from umbrage.text import NormaliserSettings


class Corpus(Strict):
    corpus: Literal["open", "lines"]
    """The reader."""
    path: Path
    """Below the data folder or, if it starts with `./`, beside the recipe."""
    labels: dict[str, float] = {}
    """For `lines`: the labels of every line. Other top-level labels are 0."""
    unknown: tuple[str, ...] = ()
    """For `lines`: the labels that are left unlabelled."""


class Member(Strict):
    name: str = Field("main", pattern=r"^[\w-]+$")
    network: Architecture
    normaliser: NormaliserSettings = NormaliserSettings()
    stages: tuple[Stage, ...] = Field(min_length=1)
    windows: Windows | None = None
    """How long texts are read when scoring; by default, in pieces of the network's window."""
    exit_margin: NonNegativeFloat = 1.5
    """A text leaves early when every label's logit is this far from its threshold."""


class ThresholdRule(Strict):
    """How one label's threshold is fitted on dev. By default: the best F1 on all of its rows."""

    sources: tuple[str, ...] = ()
    least: float = Field(0.0, ge=0, le=1)
    """A floor, for corpora that are far richer in abuse than the texts to be judged."""


class Recipe(Strict):
    name: str
    description: str = ""
    seed: int = 0
    languages: tuple[str, ...] = ("en",)
    task: LabelTree
    data: tuple[Corpus, ...] = ()
    members: tuple[Member, ...] = Field(min_length=1)
    thresholds: dict[str, ThresholdRule] = {}
