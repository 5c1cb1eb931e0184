"""A real scheduler and real workers, on loopback."""

import os
import shutil
import signal
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from distributed import Client, LocalCluster

from umbrage.bundle import BUNDLED

ROWS = 2500
LOOPBACK = "127.0.0.1"


@pytest.fixture
def client():
    addresses = dict.fromkeys(["dashboard_address", "worker_dashboard_address"], f"{LOOPBACK}:0")
    with (
        LocalCluster(n_workers=2, threads_per_worker=1, host=LOOPBACK, **addresses) as cluster,
        Client(cluster) as client,
    ):
        yield client


def test_a_killed_worker_loses_and_doubles_nothing(scan, run, many, client, tmp_path):
    many(ROWS)
    model = shutil.copytree(BUNDLED, tmp_path / "model")
    local = scan("many.jsonl", "-o", "-").out
    pids = client.run(os.getpid)
    with ThreadPoolExecutor(1) as background:
        options = ["--cluster", client.scheduler.address, "--model", model]
        job = background.submit(run, "scan", "many.jsonl", *options)
        while not (busy := [worker for worker, tasks in client.processing().items() if tasks]):
            assert not job.done(), job.result().stderr
            time.sleep(0.02)
        # The worker that replaces it can get the model only from the scheduler.
        shutil.rmtree(model)
        os.kill(pids[busy[0]], signal.SIGKILL)
    assert job.result().returncode == 0, job.result().stderr
    assert (tmp_path / "many.umbrage.jsonl").read_text() == local
    assert not any(name.startswith("umbrage") for name in client.cluster.scheduler.worker_plugins)


def test_a_local_cluster_gives_the_same_rows(scan, run, comments, tmp_path):
    (tmp_path / "rules.toml").write_text('flag = ["helpful"]')
    arguments = [comments, "-o", "-", "--policy", "rules.toml", "--explain", "--threads", 1]
    assert run("scan", *arguments, "--cluster", "local").stdout == scan(*arguments).out
