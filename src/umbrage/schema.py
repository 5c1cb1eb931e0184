"""The base of every settings object that is read from a file."""

from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field, ValidationError

Share = Annotated[float, Field(gt=0, le=1)]


class Strict(BaseModel):
    """Unchangeable, and a misspelt key is an error."""

    # Validators are built on first use, which keeps unused ones out of start-up.
    model_config = ConfigDict(extra="forbid", frozen=True, defer_build=True)


def list_faults(error: ValidationError) -> str:
    """Every fault on a line of its own, behind the key that holds it."""
    return "\n".join(
        f"  {'.'.join(map(str, fault['loc'])) or 'file'}: "
        + fault["msg"]
        .removeprefix("Value error, ")
        .replace("Extra inputs are not permitted", "unknown key")
        for fault in error.errors()
    )
