"""Start a server on loopback, and put load on it."""

import asyncio
import random
import re
import subprocess
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import cycle
from pathlib import Path

import httpx
import psutil

from benchmarks.in_python import FOREIGN
from benchmarks.usage import UMBRAGE, scratch

_WRK_SCRIPT = """
local requests, sent = {}, 0
function init(arguments)
  for body in io.open(arguments[1]):read("*a"):gmatch("[^%z]+") do
    table.insert(requests, wrk.format("POST", nil, nil, body))
  end
end
function request()
  sent = sent + 1
  return requests[sent % #requests + 1]
end
function done(summary, latency)
  print("result", summary.requests, summary.errors.status, summary.duration, latency:percentile(50))
end
"""


@dataclass(frozen=True)
class Load:
    answered: int
    refused: int
    seconds: float
    median_seconds: float

    @property
    def rate(self) -> float:
        return self.answered / self.seconds


class Server:
    def __init__(self, process: psutil.Popen, folder: Path) -> None:
        self.process = process
        self._folder = folder
        self.port = int(re.search(r":(\d+)/", process.stdout.readline())[1])
        self.url = f"http://127.0.0.1:{self.port}"
        self.http = httpx.Client(base_url=self.url, timeout=600, trust_env=False)

    def flat_out(
        self,
        path: str,
        bodies: Sequence[str],
        connections: int,
        seconds: int,
        content_type: str = "application/json",
    ) -> Load:
        """With wrk: each connection sends again as soon as it is answered."""
        script, data = self._folder / "load.lua", self._folder / "bodies"
        script.write_text(_WRK_SCRIPT)
        data.write_text("\0".join(bodies), "utf-8")
        options = ["-t1", f"-c{connections}", f"-d{seconds}s", "--timeout=60s", f"-s{script}"]
        command = ["wrk", *options, f"-HContent-Type: {content_type}", self.url + path, "--", data]
        output = subprocess.run(command, capture_output=True, text=True, check=True).stdout
        total, refused, duration, median = map(int, output.partition("result")[2].split())
        # What wrk left unanswered would slow the next measurement.
        while re.search(r"umbrage_lane_fullness\S+ (?!0\.0\n)\d", self.http.get("/metrics").text):
            time.sleep(0.05)
        return Load(total - refused, refused, duration / 1e6, median / 1e6)

    def send_each(self, path: str, bodies: Sequence[str], connections: int) -> None:
        """Every body once, as fast as they are answered."""
        waiting = iter(bodies)

        async def client() -> None:
            connection = await asyncio.open_connection("127.0.0.1", self.port)
            for body in waiting:
                await _post(*connection, path, body)
            connection[1].close()

        async def clients() -> None:
            await asyncio.gather(*(client() for _ in range(connections)))

        asyncio.run(clients())

    def upload(self, file: str) -> None:
        self.http.post("/v1/uploads", content=file).raise_for_status()

    def await_scan(self, rows: int) -> None:
        """Asks less often as time passes, so as not to slow a long scan."""
        started = time.perf_counter()
        while self.http.get("/v1/uploads").json()[0]["scanned"] < rows:
            time.sleep(0.01 + (time.perf_counter() - started) / 100)

    def at_rate(self, bodies: Sequence[str], rate: float, seconds: float) -> list[float]:
        """Seconds from when each check was due to its answer. Arrivals are random."""
        return asyncio.run(self._at_rate(cycle(bodies), rate, seconds))

    async def _at_rate(self, bodies: Iterator[str], rate: float, seconds: float) -> list[float]:
        idle = asyncio.Queue()
        for _ in range(64):
            idle.put_nowait(await asyncio.open_connection("127.0.0.1", self.port))

        async def call(body: str, due: float) -> float:
            connection = await idle.get()
            await _post(*connection, "/v1/check", body)
            idle.put_nowait(connection)
            return time.perf_counter() - due

        calls, arrivals, due = [], random.Random(0), time.perf_counter()
        for _ in range(round(rate * seconds)):
            due += arrivals.expovariate(rate)
            await asyncio.sleep(due - time.perf_counter())
            calls.append(asyncio.create_task(call(next(bodies), due)))
        return await asyncio.gather(*calls)


async def _post(
    reader: asyncio.StreamReader, writer: asyncio.StreamWriter, path: str, body: str
) -> None:
    """By hand, since an HTTP library would take a large share of the server's cores."""
    content = body.encode()
    start = f"POST {path} HTTP/1.1\r\nHost: localhost\r\nContent-Length: {len(content)}\r\n\r\n"
    writer.write(start.encode() + content)
    head = await reader.readuntil(b"\r\n\r\n")
    if not head.startswith(b"HTTP/1.1 200"):
        raise RuntimeError(f"{path} failed: {head!r}")
    await reader.readexactly(int(re.search(rb"content-length: (\d+)", head)[1]))


@contextmanager
def serving(*options: object) -> Iterator[Server]:
    with scratch() as folder:
        command = [*UMBRAGE, "serve", "--port", "0", "--db", f"{folder}/umbrage.db", *options]
        with psutil.Popen(list(map(str, command)), stdout=subprocess.PIPE, text=True) as process:
            try:
                server = Server(process, folder)
                server.http.post("/v1/check", json={"text": FOREIGN}).raise_for_status()
                yield server
            finally:
                process.terminate()
