"""Save and load the state of a training run."""

import pickle
from pathlib import Path
from typing import Any

import torch

from umbrage.errors import UmbrageError
from umbrage.files import whole_or_nothing


def save_checkpoint(path: Path, state: dict[str, Any]) -> None:
    with whole_or_nothing(path) as partial, partial.open("wb") as file:
        try:
            torch.save(state, file)
        except RuntimeError as error:
            # torch hides a full disk behind its failure to finish the file.
            raise error.__context__ or error from None


def load_checkpoint(path: Path, device: torch.device) -> dict[str, Any]:
    try:
        state: dict[str, Any] = torch.load(path, map_location=device, weights_only=True)
    except (RuntimeError, EOFError, OSError, pickle.UnpicklingError) as error:
        raise UmbrageError(
            f"The checkpoint {path} is damaged.\nRemove it, and training starts afresh."
        ) from error
    return state
