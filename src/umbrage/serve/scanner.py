"""Scan uploads in the background."""

import threading
from concurrent.futures import ThreadPoolExecutor
from itertools import chain

from umbrage.detect import Detector
from umbrage.serve.lanes import share_out
from umbrage.serve.logs import log_failure
from umbrage.serve.ranking import Ranking
from umbrage.serve.store import uploads
from umbrage.serve.store.database import Database
from umbrage.serve.store.queue import Judged
from umbrage.serve.web.metrics import Metrics

_RETRY_SECONDS = 10


class Scanner:
    """Runs within a `with` block. What it leaves undone is in the database for the next start."""

    def __init__(
        self, detector: Detector, database: Database, ranking: Ranking, metrics: Metrics
    ) -> None:
        self._detector = detector
        self._database = database
        self._ranking = ranking
        self._metrics = metrics
        self._woken = threading.Event()
        self._stopping = False
        self._pool = ThreadPoolExecutor(detector.threads)
        self._thread = threading.Thread(target=self._work)

    def __enter__(self) -> None:
        uploads.delete_unfinished(self._database)
        self._thread.start()

    def __exit__(self, *_: object) -> None:
        self._stopping = True
        self.wake()
        self._thread.join()
        self._pool.shutdown()

    def wake(self) -> None:
        self._woken.set()

    def _work(self) -> None:
        while True:
            self._woken.clear()
            if self._stopping:
                return
            try:
                if unscanned := uploads.next_unscanned(self._database):
                    self._scan(*unscanned)
                else:
                    self._woken.wait()
            except Exception as error:
                log_failure("Scanning an upload", error)
                self._woken.wait(_RETRY_SECONDS)

    def _scan(self, upload: uploads.Upload, rows: list[uploads.Row]) -> None:
        chunks = share_out([row.text for row in rows], self._detector.threads)
        judged = []
        for verdict in chain.from_iterable(self._pool.map(self._detector.check_together, chunks)):
            self._metrics.count_text(verdict)
            judged.append(Judged(verdict, self._ranking.places(verdict)))
        uploads.record_scan(self._database, upload, judged)
