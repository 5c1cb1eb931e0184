"""Labels and predictions that come from other models."""

from pathlib import Path
from typing import Self

from pydantic import Field, HttpUrl, NonNegativeInt, PositiveInt, model_validator

from umbrage.schema import Strict

NAME = r"^[\w-]+$"


class Teacher(Strict):
    """The mean of some members of the recipe, or a model folder."""

    members: tuple[str, ...] = ()
    model: Path | None = None
    gold: float = Field(0.5, ge=0, le=1)
    """Where a row has a label of its own, that label's share of the target."""

    @model_validator(mode="after")
    def _check_one_kind(self) -> Self:
        if bool(self.members) == bool(self.model):
            raise ValueError("a teacher needs either members or a model")
        return self


class Terms(Strict):
    """Keep only texts with a term that leans to the flagged classes in the labelled rows."""

    given: tuple[str, ...] = ()
    """The terms to rank. By default, every word of the labelled rows."""
    top: PositiveInt = 100
    seen_over: NonNegativeInt = 5


class Silver(Strict):
    """The unlabelled texts that are likeliest to be of each class, as a new source of rows."""

    name: str = Field("silver", pattern=NAME)
    classifier: str
    """A member."""
    pool: str = "unlabelled"
    """The source of the texts."""
    top: PositiveInt
    """Texts for each class."""
    similarity: float = Field(0.25, ge=0, le=1)
    """The weight of similarity to a class's labelled rows. The classifier has the rest."""
    encoder: str = "sentence-transformers/all-MiniLM-L6-v2"
    terms: Terms | None = None


class Prompted(Strict):
    """A language model that is shown a few labelled rows, and asked for the next label."""

    name: str = Field("prompted", pattern=NAME)
    model: str
    """A Hugging Face name or folder or, with `address`, the server's name for its model."""
    address: HttpUrl | None = None
    """An OpenAI-compatible server, such as http://localhost:8000/v1. It is sent the texts."""
    answers: dict[str, str] = Field(min_length=2)
    """Each word that the model may answer, and its label. "" means that no label holds."""
    shots: NonNegativeInt = 5
    """Rows shown for each answer."""
    instruction: str = ""
