"""What the routes share."""

from umbrage.detect import Detector
from umbrage.serve import limits
from umbrage.serve.lanes import Lanes
from umbrage.serve.perspective.attributes import Attributes
from umbrage.serve.ranking import Ranking
from umbrage.serve.scanner import Scanner
from umbrage.serve.store.database import Database
from umbrage.serve.web.access import Access
from umbrage.serve.web.capacity import Capacity
from umbrage.serve.web.metrics import Metrics


class Service:
    def __init__(self, detector: Detector, database: Database, access: Access, places: int) -> None:
        self.detector = detector
        self.database = database
        self.access = access
        self.lanes = Lanes(detector.threads, places)
        self.arriving = Capacity(limits.ARRIVING_BYTES)
        self.uploading = Capacity(limits.UPLOADS_AT_ONCE)
        self.metrics = Metrics(self.lanes.capacities)
        self.ranking = Ranking(detector)
        self.attributes = Attributes(detector, self.ranking)
        self.scanner = Scanner(detector, database, self.ranking, self.metrics)
