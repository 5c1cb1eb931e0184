"""What a detector answers."""

from dataclasses import asdict, dataclass
from typing import Any, Literal

Status = Literal["ok", "empty", "unsupported_language"]


@dataclass(frozen=True, slots=True)
class Verdict:
    """The judgement on one text.

    `flagged` is None where the text could not be judged and nothing abusive was seen in it.
    `policy` names the rule of a community's policy that changed the model's decision, if any did.
    """

    scores: dict[str, float]
    labels: list[str]
    flagged: bool | None
    status: Status
    policy: str | None = None

    def as_dict(self) -> dict[str, Any]:
        """The fields as plain data, with `policy` only where one decided."""
        fields = {
            "flagged": self.flagged,
            "labels": self.labels,
            "status": self.status,
            "scores": self.scores,
        }
        return fields if self.policy is None else {**fields, "policy": self.policy}


@dataclass(frozen=True, slots=True)
class Span:
    """The words `text[start:end]`, as evidence for a label."""

    start: int
    end: int
    label: str
    score: float

    def as_dict(self, text: str) -> dict[str, Any]:
        """The fields as plain data, with the words that they mark in `text`."""
        return {**asdict(self), "text": text[self.start : self.end]}
