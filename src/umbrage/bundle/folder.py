"""Open, check and seal model folders."""

import hashlib
import json
from dataclasses import dataclass
from pathlib import Path

from pydantic import ValidationError

from umbrage.bundle.manifest import FORMAT, Manifest
from umbrage.errors import UmbrageError
from umbrage.schema import list_faults

BUNDLED = Path(__file__).parents[1] / "model"
MANIFEST = "model.json"
CARD = "README.md"


@dataclass(frozen=True)
class MemberFiles:
    graph: Path
    tokenizer: Path
    lexicon: Path
    network: Path
    """The architecture and encoder settings, for turning the graph back into a network."""

    @classmethod
    def within(cls, model: Path, member: str) -> "MemberFiles":
        names = ("model.onnx", "tokenizer.json", "lexicon.json", "network.json")
        return cls(*(model / "members" / member / name for name in names))


@dataclass(frozen=True)
class ModelFolder:
    path: Path
    manifest: Manifest

    @classmethod
    def open(cls, path: Path) -> "ModelFolder":
        """Read the manifest, and check every file against it."""
        if not (path / MANIFEST).is_file():
            cause = f"it has no {MANIFEST}" if path.is_dir() else "there is no such folder"
            raise UmbrageError(
                f"{path} is not a model folder: {cause}.\n"
                "Name a folder that `umbrage train` or `umbrage calibrate` wrote."
            )
        manifest = _read_manifest(path)
        needed = (
            vars(MemberFiles.within(Path(), member.name)).values() for member in manifest.members
        )
        for name in {*manifest.files, *(file.as_posix() for files in needed for file in files)}:
            if not (path / name).is_file():
                raise damaged(path, f"{name} is missing")
            if _sha256(path / name) != manifest.files.get(name):
                raise damaged(path, f"{name} has changed since the model was made")
        return cls(path, manifest)

    @classmethod
    def seal(cls, path: Path, manifest: Manifest) -> "ModelFolder":
        """Write the manifest, with the hashes of the members' files as they now are."""
        files = sorted(file for file in (path / "members").rglob("*") if file.is_file())
        hashes = {file.relative_to(path).as_posix(): _sha256(file) for file in files}
        sealed = Manifest.model_validate({**dict(manifest), "files": hashes})
        (path / MANIFEST).write_text(sealed.model_dump_json(indent=1) + "\n", "utf-8")
        return cls(path, sealed)

    @property
    def fingerprint(self) -> str:
        """Changes whenever a verdict could."""
        return hashlib.sha256(self.manifest.model_dump_json().encode()).hexdigest()

    def member_files(self, member: str) -> MemberFiles:
        return MemberFiles.within(self.path, member)


def damaged(path: Path, cause: str) -> UmbrageError:
    remedy = "Install Umbrage again." if path == BUNDLED else "Copy or train it again."
    return UmbrageError(f"The model folder {path} is damaged: {cause}.\n{remedy}")


def _read_manifest(path: Path) -> Manifest:
    try:
        fields = json.loads((path / MANIFEST).read_bytes())
        if isinstance(fields, dict) and fields.get("format", FORMAT) != FORMAT:
            raise UmbrageError(
                f"{path} is in model format {fields['format']}, and this Umbrage reads {FORMAT}.\n"
                "Upgrade Umbrage."
            )
        return Manifest.model_validate(fields)
    except ValidationError as error:
        raise damaged(path, f"{MANIFEST} has faults:\n{list_faults(error)}") from error
    except ValueError as error:
        raise damaged(path, f"{MANIFEST} is not valid JSON") from error


def _sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
