"""Score on a Dask cluster. Files are read and written here; only texts travel."""

import json
import logging
import tempfile
import uuid
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import CancelledError
from contextlib import ExitStack, contextmanager, suppress
from importlib.metadata import version
from pathlib import Path
from typing import Any

import dask.config
from distributed import Client, KilledWorker, LocalCluster, WorkerPlugin, get_worker
from distributed.client import ClosedClientError

from umbrage.batch.outcomes import Assess, Outcome, Question
from umbrage.bundle.folder import MANIFEST
from umbrage.detect import Detector
from umbrage.detect.workers import available_cores
from umbrage.errors import UmbrageError

LOCAL = "local"
_LOOPBACK = "127.0.0.1"
_CONNECT_SECONDS = 10
_WORKER_SECONDS = 300
_SHARD_TEXTS = 400
_SHARD_CHARACTERS = 250_000
_SHARDS_PER_THREAD = 3
# What Dask measures for its dashboard would take time from the cores that score.
_UNWATCHED = {
    "distributed.worker.profile.enabled": False,
    "distributed.admin.tick.interval": "1s",
    "distributed.admin.system-monitor.interval": "10s",
    "distributed.admin.system-monitor.gil.enabled": False,
    "distributed.worker.memory.monitor-interval": "2s",
}


class ModelPlugin(WorkerPlugin):
    """Carries the model to each worker once, and to any that joins or restarts later."""

    def __init__(self, detector: Detector, policy: Path | None, scorer: Any) -> None:
        self.name = f"umbrage-{uuid.uuid4().hex}"
        names = [MANIFEST, *detector.model.manifest.files]
        self._files = {name: (detector.model.path / name).read_bytes() for name in names}
        self._policy = policy.read_bytes() if policy else None
        self._scorer = scorer
        self._version = version("umbrage")

    def setup(self, worker: Any) -> None:
        if version("umbrage") != self._version:
            raise UmbrageError(f"it has Umbrage {version('umbrage')}, not {self._version}")
        self._folder = tempfile.TemporaryDirectory(dir=worker.local_directory)
        model, policy = Path(self._folder.name, "model"), Path(self._folder.name, "policy.toml")
        for name, contents in self._files.items():
            (model / name).parent.mkdir(parents=True, exist_ok=True)
            (model / name).write_bytes(contents)
        policy.write_bytes(self._policy or b"")
        self.detector = Detector(model, 1, policy if self._policy else None, scorer=self._scorer)

    def teardown(self, worker: Any) -> None:
        self._folder.cleanup()


@contextmanager
def on_cluster(
    address: str, plugin: ModelPlugin, question: Question, workers: int | None
) -> Iterator[Assess]:
    """`workers` is the number of processes that a local cluster starts."""
    with ExitStack() as stack:
        target = stack.enter_context(_local_cluster(workers)) if address == LOCAL else address
        try:
            client = stack.enter_context(Client(target, timeout=_CONNECT_SECONDS))
        except (OSError, ValueError) as error:
            raise UmbrageError(
                f"No Dask scheduler answers at {address}.\n"
                "Give an address such as tcp://10.0.0.5:8786, or 'local'."
            ) from error
        stack.callback(_remove, client, plugin.name)
        try:
            client.register_plugin(plugin, name=plugin.name)
        except Exception as error:
            raise UmbrageError(
                f"The cluster could not load the model: {error}\n"
                "Install this version of Umbrage on the scheduler and on every worker."
            ) from error
        yield lambda texts: _scatter(client, plugin.name, question, texts)


@contextmanager
def _local_cluster(workers: int | None) -> Iterator[LocalCluster]:
    # Dask runs whatever code it is sent, so nothing may listen beyond this machine.
    with (
        dask.config.set(_UNWATCHED),
        LocalCluster(
            n_workers=workers or available_cores(),
            threads_per_worker=1,
            host=_LOOPBACK,
            dashboard_address=f"{_LOOPBACK}:0",
            worker_dashboard_address=f"{_LOOPBACK}:0",
            scheduler_kwargs={"dashboard": False},
            silence_logs=logging.CRITICAL,
        ) as cluster,
    ):
        yield cluster


def _remove(client: Any, name: str) -> None:
    """A shared cluster should not go on holding the model."""
    if client.status == "running":
        with suppress(Exception):
            client.unregister_worker_plugin(name)


def _scatter(client: Any, name: str, question: Question, texts: Iterable[str]) -> Iterator[Outcome]:
    """Dask gives a lost worker's shards to another. Results are taken once each, in order."""
    pending: deque[Any] = deque()
    failure = None
    try:
        for number, shard in enumerate(_shards(texts)):
            if isinstance(shard, UmbrageError):
                failure = shard
                break
            pending.append(
                client.submit(_score, name, question, shard, pure=False, priority=-number)
            )
            while len(pending) > _SHARDS_PER_THREAD * max(1, sum(client.nthreads().values())):
                yield from _result(client, pending.popleft())
        while pending:
            yield from _result(client, pending.popleft())
    except (KilledWorker, CancelledError, ClosedClientError, OSError) as error:
        raise UmbrageError(
            f"The cluster stopped answering, or has no workers ({type(error).__name__}).\n"
            "Start it again, and repeat the command."
        ) from error
    if failure:
        raise failure


def _shards(texts: Iterable[str]) -> Iterator[bytes | UmbrageError]:
    """As bytes, which Dask leaves alone. If reading fails, the error comes after the last shard."""
    shard: list[str] = []
    characters, failure = 0, []
    try:
        for text in texts:
            shard.append(text)
            characters += len(text)
            if len(shard) >= _SHARD_TEXTS or characters >= _SHARD_CHARACTERS:
                yield json.dumps(shard).encode()
                shard, characters = [], 0
    except UmbrageError as error:
        failure.append(error)
    if shard:
        yield json.dumps(shard).encode()
    yield from failure


def _score(name: str, question: Question, shard: bytes) -> bytes:
    plugin: Any = get_worker().plugins[name]
    return json.dumps(list(question.ask(plugin.detector, json.loads(shard)))).encode()


def _result(client: Any, future: Any) -> Iterator[Outcome]:
    while True:
        try:
            return (Outcome(*fields) for fields in json.loads(future.result(_CONNECT_SECONDS)))
        except TimeoutError:
            client.wait_for_workers(1, timeout=_WORKER_SECONDS)
