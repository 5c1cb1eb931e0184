"""How a recipe's result is scored."""

from typing import Literal

from pydantic import Field, PositiveInt

from umbrage.schema import Strict


class Submission(Strict):
    format: Literal["edos", "ltedi", "flags"]
    file: str = Field(pattern=r"^\w[\w.-]*$")


class Measure(Strict):
    name: str
    depth: PositiveInt = 1
    """The level of the label tree that is judged; 1 is the top."""
    metric: Literal["macro_f1", "positive_f1"] = "macro_f1"
    """`positive_f1` leaves out the F1 of "no"."""
    unseen: bool = False
    """Leave out the rows whose text is also in train."""
    paper: dict[Literal["dev", "test"], float] = {}
    """The paper's figures, to print beside ours."""
    best_published: float | None = None
    submission: Submission | None = None
