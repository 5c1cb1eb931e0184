"""How the members of a model are combined."""

from typing import Annotated, Literal, Self

from pydantic import Discriminator, Field, PositiveFloat, Tag, model_validator

from umbrage.schema import Strict

# With a discriminator, a fault in a nested ensemble is not also reported as "not a name".
_Part = Annotated[
    Annotated[str, Tag("name")] | Annotated["Ensemble", Tag("nested")],
    Discriminator(lambda part: "name" if isinstance(part, str) else "nested"),
]


class Ensemble(Strict):
    rule: Literal["average", "vote", "most_confident", "by_label"] = "average"
    members: tuple[_Part, ...] = Field(min_length=1)
    """Members' names, or ensembles in turn."""
    weights: tuple[PositiveFloat, ...] = ()
    """For `average` and `vote`: one for each member. Equal by default."""
    labels: tuple[str, ...] = ()
    """For `by_label`: the top-level label that each member answers for."""

    @model_validator(mode="after")
    def _check_lengths(self) -> Self:
        if self.weights and len(self.weights) != len(self.members):
            raise ValueError("give one weight for each member, or none")
        if self.rule == "by_label" and len(self.labels) != len(self.members):
            raise ValueError("by_label needs one label for each member")
        return self

    def walk(self) -> list["Ensemble"]:
        """This ensemble and all that are nested in it."""
        inner = (member for member in self.members if isinstance(member, Ensemble))
        return [self, *(each for member in inner for each in member.walk())]

    def names(self) -> list[str]:
        """Every member that it takes, however deep."""
        members = (member for each in self.walk() for member in each.members)
        return list(dict.fromkeys(member for member in members if isinstance(member, str)))

    def keeping(self, positions: list[int]) -> "Ensemble":
        """The same rule over some of its members."""
        lists = {"members": self.members, "weights": self.weights, "labels": self.labels}
        kept = {key: tuple(each[at] for at in positions) for key, each in lists.items() if each}
        return self.model_copy(update=kept)
