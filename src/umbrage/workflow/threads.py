"""Limit the threads that training uses."""

from collections.abc import Iterator
from contextlib import contextmanager

from umbrage.errors import UmbrageError, needs_extra


@contextmanager
def using_threads(threads: int | None) -> Iterator[None]:
    """With None, torch chooses, and is not imported yet."""
    if threads is None:
        yield
        return
    if threads < 1:
        raise UmbrageError(f"threads must be 1 or more, not {threads}.")
    with needs_extra("train", "Training"):
        import torch

    before = torch.get_num_threads()
    torch.set_num_threads(threads)
    try:
        yield
    finally:
        torch.set_num_threads(before)
