"""One job through the Python interface, in a process whose peak memory is that job's alone.

Each job imports only what it needs.
"""

import json
import sys
import time
from collections import deque

import umbrage

# Loads the language identifier before the clock starts. Any real input would load it.
FOREIGN = "Nous avons passé une très belle journée au bord de la mer avec les enfants."


def score(method: str, model: str | None = None) -> None:
    """Print the seconds that a detector's method takes over the JSON list on standard input."""
    texts, detector = json.load(sys.stdin), umbrage.load(model)
    detector.check(FOREIGN)
    call = getattr(detector, method)
    started = time.perf_counter()
    deque(call(texts) if method == "check_many" else map(call, texts), maxlen=0)
    print(time.perf_counter() - started)


def evaluate(labels: str) -> None:
    from umbrage.evaluate import evaluate_file

    evaluate_file(labels)


def calibrate(labels: str, output: str) -> None:
    from umbrage.workflow import calibrate

    calibrate.calibrate(labels, output)


def audit(suite: str | None = None) -> None:
    from umbrage.evaluate import audit_model

    audit_model(suite)


def train(labels: str, output: str) -> None:
    umbrage.train_model(labels, "label", output, progress=False)


if __name__ == "__main__":
    jobs = {job.__name__: job for job in (score, evaluate, calibrate, audit, train)}
    jobs[sys.argv[1]](*sys.argv[2:])
