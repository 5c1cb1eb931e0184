"""The model folder: data only, with a manifest that says what each file must hold."""

from umbrage.bundle.folder import BUNDLED, ModelFolder
from umbrage.bundle.manifest import Manifest, MemberEntry, Reference

__all__ = ["BUNDLED", "Manifest", "MemberEntry", "ModelFolder", "Reference"]
