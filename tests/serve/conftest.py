import os
import re
import signal
import subprocess
import sys
import time

import httpx
import pytest


class Server:
    """`umbrage serve` in a process of its own, on a free port."""

    def __init__(self, folder, *options, environment=()):
        self.database = folder / "umbrage.db"
        self.errors = folder / "errors.log"
        with self.errors.open("a") as errors:
            self.process = subprocess.Popen(
                [sys.executable, "-m", "umbrage", "serve", "--port", "0", *map(str, options)],
                cwd=folder,
                env={**os.environ, "UMBRAGE_API_KEY": "", **dict(environment)},
                stdout=subprocess.PIPE,
                stderr=errors,
                text=True,
            )
        self.banner = self.process.stdout.readline()
        assert self.banner, self.errors.read_text()
        self.port = int(re.search(r":(\d+)/", self.banner)[1])
        self.url = f"http://127.0.0.1:{self.port}"
        self.http = httpx.Client(base_url=self.url, timeout=120, trust_env=False)

    def stop(self, how=signal.SIGTERM):
        """All that it printed."""
        if self.process.stdout.closed:
            return ""
        self.process.send_signal(how)
        output, _ = self.process.communicate(timeout=120)
        self.http.close()
        return self.banner + output + self.errors.read_text()

    def wait_until(self, condition):
        deadline = time.monotonic() + 120
        while not (result := condition()):
            assert time.monotonic() < deadline, self.errors.read_text()
            time.sleep(0.05)
        return result

    def upload(self, content, name="comments.csv", **parameters):
        return self.http.post("/v1/uploads", content=content, params={"name": name, **parameters})

    def scanned(self, content, **parameters):
        """Upload a file, and wait for its scan to end."""
        response = self.upload(content, **parameters)
        assert response.status_code == 202, response.text
        return self.scan_result(response.json()["id"])

    def scan_result(self, upload_id):
        def finished():
            uploads = {each["id"]: each for each in self.http.get("/v1/uploads").json()}
            return (
                uploads[upload_id]["scanned"] == uploads[upload_id]["rows"] and uploads[upload_id]
            )

        return self.wait_until(finished)

    def queue(self, **parameters):
        return self.http.get("/v1/queue", params=parameters).json()

    def decisions(self):
        return self.http.get("/v1/decisions", params={"limit": 100}).json()

    def analyze(self, text, *attributes, **fields):
        requested = {name: {} for name in attributes or ["TOXICITY"]}
        body = {"comment": {"text": text}, "requestedAttributes": requested, **fields}
        return self.http.post("/v1alpha1/comments:analyze", json=body)

    def toxicity(self, text, attribute="TOXICITY"):
        scores = self.analyze(text, attribute).json()["attributeScores"]
        return scores[attribute]["summaryScore"]["value"]


@pytest.fixture
def start(tmp_path):
    """Start servers that share one folder, and so one database."""
    servers = []

    def start(*options, **settings):
        servers.append(Server(tmp_path, *options, **settings))
        return servers[-1]

    yield start
    for server in servers:
        server.stop()


@pytest.fixture(scope="session")
def shared_server(tmp_path_factory):
    server = Server(tmp_path_factory.mktemp("server"))
    yield server
    assert "failed" not in server.stop()


@pytest.fixture
def server(shared_server):
    """With default options, and nothing stored."""
    http = shared_server.http
    for upload in http.get("/v1/uploads").json():
        http.delete(f"/v1/uploads/{upload['id']}")
    while decisions := shared_server.decisions():
        for decision in decisions:
            http.delete(f"/v1/decisions/{decision['id']}")
    return shared_server


@pytest.fixture(scope="session")
def keyed_server(tmp_path_factory):
    """Behind a proxy, with two keys and a policy."""
    folder = tmp_path_factory.mktemp("keyed")
    (folder / "policy.toml").write_text(
        'flag = ["zorblat"]\nignore = ["profanity"]\n[thresholds]\nthreat = 1.0\n'
    )
    server = Server(
        folder,
        *("--allow-host", "mod.example.org", "--policy", "policy.toml"),
        environment={"UMBRAGE_API_KEY": "first-secret second-secret"},
    )
    server.http.headers["X-API-Key"] = "first-secret"
    yield server
    assert "secret" not in server.stop()
