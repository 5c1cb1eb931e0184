import signal
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress

import httpx
import pytest

from umbrage import UmbrageError
from umbrage.serve.store.database import SCHEMA_VERSION, Database

LONG_BATCH = {"texts": [f"This is reply number {n}, and I agree with it. " * 4 for n in range(800)]}


def test_a_full_lane_refuses_while_others_answer_and_sigterm_finishes_it(start):
    server = start("--threads", "1", "--max-waiting", "4")
    with ThreadPoolExecutor() as pool:
        url = f"{server.url}/v1/check/batch"
        running = pool.submit(httpx.post, url, json=LONG_BATCH, timeout=120, trust_env=False)
        server.wait_until(lambda: 'lane="batch"} 1.0' in server.http.get("/metrics").text)
        refused = server.http.post("/v1/check/batch", json=LONG_BATCH)
        assert (refused.status_code, refused.headers["Retry-After"]) == (429, "1")
        assert refused.json()["error"]["status"] == "RESOURCE_EXHAUSTED"
        assert server.http.get("/health").status_code == 200
        assert server.http.post("/v1/check", json={"text": "short"}).status_code == 200
        assert not running.done()
        assert "Traceback" not in server.stop(signal.SIGTERM)
        assert len(running.result().json()["results"]) == len(LONG_BATCH["texts"])
    assert server.process.returncode == 0


def test_after_kill_9_every_acknowledged_decision_is_there_and_the_scan_resumes(start):
    server = start("--threads", "1")
    acknowledged = []

    def decide_until_killed():
        with suppress(httpx.TransportError), httpx.Client(trust_env=False) as client:
            while True:
                decision = {"text": f"comment {len(acknowledged)}", "abusive": True}
                client.post(f"{server.url}/v1/decisions", json=decision).raise_for_status()
                acknowledged.append(decision["text"])

    with ThreadPoolExecutor() as pool:
        deciding = pool.submit(decide_until_killed)
        server.wait_until(lambda: len(acknowledged) > 20)
        upload = server.upload("text\n" + "".join(f"nice post {n}\n" for n in range(4000))).json()
        server.wait_until(lambda: server.queue()["comments"])
        server.stop(signal.SIGKILL)
        deciding.result()
    with closing(sqlite3.connect(server.database)) as connection:
        assert connection.execute("SELECT scanned < rows FROM uploads").fetchall() == [(1,)]

    server = start()
    exported = server.http.get("/v1/export").text
    assert all(f"{text},yes" in exported for text in acknowledged)
    server.scan_result(upload["id"])
    assert server.queue()["counts"][":all"] == 4000


def test_the_database_is_versioned_and_in_wal_mode(server):
    with closing(sqlite3.connect(server.database)) as connection:
        assert connection.execute("PRAGMA journal_mode").fetchone() == ("wal",)
        assert connection.execute("PRAGMA user_version").fetchone() == (SCHEMA_VERSION,)


@pytest.mark.parametrize(
    ("change", "message"),
    [("user_version = 99", "Upgrade Umbrage"), ("application_id = 0", "another program")],
)
def test_a_database_that_is_not_ours_to_write_is_left_alone(tmp_path, change, message):
    path = tmp_path / "other.db"
    Database(path).close()
    with closing(sqlite3.connect(path)) as connection:
        connection.execute(f"PRAGMA {change}")
    before = path.read_bytes()
    with pytest.raises(UmbrageError, match=message):
        Database(path)
    assert path.read_bytes() == before


@pytest.mark.parametrize("name", ["comments.csv", "missing/umbrage.db", "."])
def test_a_path_that_is_no_database_is_named(tmp_path, name):
    (tmp_path / "comments.csv").write_text("text\nhello\n")
    with pytest.raises(UmbrageError, match="--db"):
        Database(tmp_path / name)
