"""The one kind of error that users are meant to see."""

from collections.abc import Iterator
from contextlib import contextmanager


class UmbrageError(Exception):
    """Something the user can put right. The message gives the cause and the next step."""


@contextmanager
def needs_extra(extra: str, purpose: str) -> Iterator[None]:
    """Wrap a late import, so that a missing optional package says how to get it."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise UmbrageError(
            f"{purpose} needs the '{extra}' extra ({error.name} is not installed).\n"
            f"In a clone of Umbrage, run: pip install '.[{extra}]'\n"
            f"With pipx: pipx install --force '.[{extra}]'"
        ) from error
