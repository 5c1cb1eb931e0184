"""Trained members and their predictions, kept under a digest of all that led to them."""

import hashlib
import json
import os
import shutil
from collections.abc import Callable, Sequence
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path

import numpy as np
from filelock import FileLock

from umbrage.bundle import ModelFolder
from umbrage.detect.workers import available_cores, map_in_order
from umbrage.errors import UmbrageError
from umbrage.files import whole_or_nothing
from umbrage.labels import Scores
from umbrage.runtime import load_scorer
from umbrage.workflow.building import Site, building
from umbrage.workflow.progress import Watch

Compute = Callable[[Sequence[str]], Scores]


def default_folder() -> Path:
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "umbrage"


def digest(*parts: object) -> str:
    return hashlib.sha256(json.dumps([version("umbrage"), *parts]).encode()).hexdigest()[:24]


def stamp(name: str | Path | None) -> list[object]:
    """Changes when the file or folder of that name does, if there is one."""
    path = Path(name or os.devnull)
    files = [file for file in sorted([path, *path.glob("*")]) if file.is_file()]
    return [(file.name, file.stat().st_size, file.stat().st_mtime_ns) for file in files]


class Cache:
    def __init__(self, folder: Path, watch: Watch, threads: int | None = None) -> None:
        self.folder = folder
        self.watch = watch
        self._threads = threads or available_cores()

    def model(self, key: str, build: Callable[[Site], object]) -> ModelFolder:
        path = self.folder / "members" / key
        path.parent.mkdir(parents=True, exist_ok=True)
        # Recipes share members, so a second run waits for the first one's work.
        with FileLock(path.with_suffix(".lock")):
            with suppress(UmbrageError):
                return ModelFolder.open(path)
            shutil.rmtree(path, ignore_errors=True)
            with building(path) as site:
                build(site)
        return ModelFolder.open(path)

    def scores(self, model: ModelFolder, texts: Sequence[str], title: str) -> Scores:
        """What the model's int8 graphs give, with no early exit."""

        def start() -> Compute:
            work = load_scorer(model, ()).score_many
            return lambda some: np.stack(list(map_in_order(work, some, self._threads)))

        return self.rows(model.fingerprint, texts, start, title)

    def rows(
        self,
        key: str,
        texts: Sequence[str],
        start: Callable[[], Compute],
        title: str,
        chunk: int = 1000,
    ) -> Scores:
        """A row for each text, saved chunk by chunk. Only a missing chunk calls `start`."""
        folder = self.folder / "predictions"
        folder.mkdir(parents=True, exist_ok=True)
        chunks = [texts[at : at + chunk] for at in range(0, len(texts), chunk)]
        files = [folder / f"{digest(key, each)}.npy" for each in chunks]
        if missing := {f: each for f, each in zip(files, chunks, strict=True) if not f.exists()}:
            compute, on_step = start(), self.watch(title)
            for done, (file, each) in enumerate(missing.items(), 1):
                with whole_or_nothing(file) as partial:
                    np.save(partial, compute(each).astype(np.float32))
                on_step(done, len(missing), 0.0)
        return np.concatenate([np.load(file) for file in files])
