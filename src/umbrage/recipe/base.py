"""Model folders as the starting point of training."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from umbrage.bundle import BUNDLED, MemberEntry, ModelFolder
from umbrage.bundle.folder import MANIFEST, MemberFiles
from umbrage.recipe.architecture import Architecture

BUNDLED_NAME = "bundled"


@dataclass(frozen=True)
class StoredMember:
    """One member of a model folder, with the shape of its network."""

    model: ModelFolder
    entry: MemberEntry
    files: MemberFiles
    architecture: Architecture
    config: dict[str, Any]
    """The encoder's settings, as transformers writes them."""

    @classmethod
    def of(cls, model: ModelFolder, member: str | None = None) -> "StoredMember":
        """By default, the first member."""
        entry = next(each for each in model.manifest.members if member in (None, each.name))
        files = model.member_files(entry.name)
        shape = json.loads(files.network.read_bytes())
        architecture = Architecture.model_validate(shape["architecture"])
        return cls(model, entry, files, architecture, shape["config"])


def find_base(encoder: str) -> StoredMember | None:
    """The model that an encoder's name stands for, or None if it is a Hugging Face encoder."""
    if encoder == BUNDLED_NAME:
        return StoredMember.of(ModelFolder.open(BUNDLED))
    if (Path(encoder) / MANIFEST).is_file():
        return StoredMember.of(ModelFolder.open(Path(encoder)))
    return None
