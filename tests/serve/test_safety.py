import socket
import sqlite3
import stat
from contextlib import closing

import httpx
import pytest

CHECK = {"text": "a private remark"}


def test_an_open_address_is_refused_without_a_key(run, tmp_path, monkeypatch):
    monkeypatch.setenv("UMBRAGE_API_KEY", " ")
    result = run("serve", "--host", "0.0.0.0", "--port", "0", cwd=tmp_path, timeout=120)
    assert result.returncode == 1
    assert "UMBRAGE_API_KEY" in result.stderr


def test_by_default_it_is_on_loopback_with_a_private_database(server):
    assert "http://127.0.0.1:" in server.banner
    assert stat.S_IMODE(server.database.stat().st_mode) == 0o600


def test_a_port_in_use_is_named(run, server, tmp_path):
    result = run("serve", "--port", server.port, cwd=tmp_path, timeout=120)
    assert f"port {server.port}: Address already in use" in result.stderr


def test_only_probes_answer_without_a_key(keyed_server):
    paths = keyed_server.http.get("/openapi.json").json()["paths"]
    routes = [(method, path) for path, methods in paths.items() for method in methods]
    with httpx.Client(base_url=keyed_server.url, trust_env=False) as stranger:
        answered = {
            path
            for method, path in [*routes, ("get", "/"), ("get", "/docs"), ("get", "/openapi.json")]
            if stranger.request(method, path, params={"key": "wrong"}).status_code != 401
        }
    assert answered == {"/health", "/ready"}


@pytest.mark.parametrize(
    ("credentials", "code"),
    [
        ({"params": {"key": "second-secret"}}, 200),
        ({"headers": {"Authorization": "Bearer first-secret"}}, 200),
        ({"headers": {"X-Goog-Api-Key": "first-secret"}}, 200),
        ({"params": {"key": "first-secre"}}, 401),
        ({"params": {"key": "é"}}, 401),
        ({"headers": {"Cookie": b"umbrage_session=\xe9"}}, 401),
    ],
)
def test_ways_to_give_a_key(keyed_server, credentials, code):
    url = f"{keyed_server.url}/v1/check"
    assert httpx.post(url, json=CHECK, trust_env=False, **credentials).status_code == code


@pytest.mark.parametrize(
    ("headers", "code"),
    [
        ({"Host": "rebound.example"}, 403),
        ({"Host": "localhost.rebound.example"}, 403),
        ({"Host": "["}, 403),
        ({"Origin": "https://other.example"}, 403),
        ({"Origin": "http://127.0.0.1:1"}, 403),
        ({"Origin": "null"}, 403),
        ({"Host": "localhost:9", "Origin": "http://localhost:9"}, 200),
        ({"Host": "mod.example.org"}, 200),
        ({"Origin": "https://mod.example.org"}, 200),
    ],
)
def test_other_sites_cannot_drive_it(keyed_server, headers, code):
    assert keyed_server.http.post("/v1/check", json=CHECK, headers=headers).status_code == code


def test_discovery_gives_the_proxys_address_and_no_strangers(keyed_server):
    def root(host):
        headers = {"X-Forwarded-Host": host, "X-Forwarded-Proto": "https"}
        return keyed_server.http.get("/$discovery/rest", headers=headers).json()["rootUrl"]

    assert root("mod.example.org") == "https://mod.example.org/"
    assert root("other.example") == f"https://127.0.0.1:{keyed_server.port}/"


def test_checked_texts_are_neither_stored_nor_logged(start, tmp_path):
    server = start("--api-key", "hush-hush")
    server.http.params = {"key": "hush-hush"}
    assert server.http.post("/v1/check", json=CHECK).status_code == 200
    assert server.analyze(CHECK["text"], doNotStore=False).status_code == 200
    assert server.http.post("/v1/check", json={**CHECK, "explain": "maybe"}).status_code == 422
    with closing(sqlite3.connect(server.database)) as connection:
        connection.execute("DROP TABLE decisions")
    assert server.http.post("/v1/decisions", json={**CHECK, "abusive": True}).status_code == 503
    everything = server.stop().encode() + b"".join(file.read_bytes() for file in tmp_path.iterdir())
    assert b"no such table" in everything
    assert b"private remark" not in everything
    assert b"hush-hush" not in everything


@pytest.mark.parametrize("path", ["/v1/check", "/batch", "/v1/uploads"])
def test_a_large_body_is_refused_before_it_is_sent(server, path):
    with socket.create_connection(("127.0.0.1", server.port), timeout=60) as connection:
        head = f"POST {path} HTTP/1.1\r\nHost: localhost\r\nContent-Length: {1 << 30}\r\n\r\n"
        connection.sendall(head.encode())
        assert connection.recv(100).startswith(b"HTTP/1.1 413")


def test_a_body_of_no_stated_length_is_limited_too(server):
    chunks = (b" " * (1 << 20) for _ in range(5))
    assert server.http.post("/v1/check", content=chunks).status_code == 413


def test_endless_headers_are_cut_off(server):
    with socket.create_connection(("127.0.0.1", server.port), timeout=60) as connection:
        connection.sendall(b"GET /health HTTP/1.1\r\nX: ")
        with pytest.raises(ConnectionError):
            connection.sendall(b"a" * (64 << 20))


def test_texts_and_batches_are_limited_as_stated(server):
    limits = server.http.get("/v1/model").json()["limits"]
    for extra, code in (0, 200), (1, 413):
        text = " " * (limits["text_characters"] + extra)
        assert server.http.post("/v1/check", json={"text": text}).status_code == code
        texts = [""] * (limits["batch_texts"] + extra)
        assert server.http.post("/v1/check/batch", json={"texts": texts}).status_code == code
