"""`umbrage serve` under load, beside the library, on the same cores, which wrk shares."""

import json
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np

import umbrage
from benchmarks import common, ways
from benchmarks.load import Server, serving
from benchmarks.part import Row, Setting, Tables
from benchmarks.texts import reddit_comments
from benchmarks.usage import timed, watch
from benchmarks.ways import BATCH, CONNECTIONS

ANALYZE = "/v1alpha1/comments:analyze"


def routes(setting: Setting) -> Tables:
    texts = common.edos(setting.data, "test").text.tolist()[: setting.count(4000, BATCH)]
    seconds = setting.count(4)
    with serving() as server:
        rows = throughput(server, texts, seconds)
        yield f"EDOS test posts, {CONNECTIONS} connections", rows
        yield "Latency", latency(server, texts, rows[1]["Texts/s"], seconds)


def requests(setting: Setting) -> Tables:
    checks = ways.checks(reddit_comments(setting.data))
    total, done, seconds = setting.count(200_000), 0, 1
    with serving() as server:
        rows = [{"Requests": 0, "Resident MB": server.process.memory_info().rss / 1e6}]
        while done < total:
            start = done % len(checks)
            load = server.flat_out(
                "/v1/check", checks[start:] + checks[:start], CONNECTIONS, seconds
            )
            done += load.answered
            rows.append({"Requests": done, "Resident MB": server.process.memory_info().rss / 1e6})
            seconds = int(min(total / 5, total - done) / load.rate) + 1
    yield "Memory over checks of Reddit comments (target: flat)", rows


def throughput(server: Server, texts: list[str], seconds: int) -> list[Row]:
    # wrk repeats the texts, so the library has seen their words too.
    detector = umbrage.load()
    list(detector.check_many(texts))
    library = len(texts) / timed(list, detector.check_many(texts))
    checks, batches = ways.checks(texts), ways.batches(texts[: len(texts) // BATCH * BATCH])
    loads = {
        "check (target 0.7)": ("/v1/check", checks, 1),
        "check, explained": ("/v1/check", ways.checks(texts, explain=True), 1),
        f"check, batches of {BATCH} (target 0.9)": (
            "/v1/check/batch",
            [json.dumps({"texts": batch}) for batch in batches],
            BATCH,
        ),
        "analyze (target 0.7)": (ANALYZE, list(map(analysis, texts)), 1),
        "analyze, by sentence": (ANALYZE, [analysis(text, by_sentence=True) for text in texts], 1),
        f"analyze, batches of {BATCH}": ("/batch", list(map(multipart, batches)), BATCH),
    }
    server.flat_out("/v1/check", checks, CONNECTIONS, seconds)
    rows = [{"Route": "the library's check_many", "Texts/s": library}]
    for name, (path, bodies, size) in loads.items():
        kind = "multipart/mixed; boundary=PART" if path == "/batch" else "application/json"
        (_, peak), load = watch(
            server.process.pid, server.flat_out, path, bodies, CONNECTIONS, seconds, kind
        )
        if load.refused:
            raise RuntimeError(f"{name}: {load.refused} requests were refused")
        rate = load.rate * size
        rows.append(
            {"Route": name, "Texts/s": rate, "Of check_many": rate / library, "Peak MB": peak}
        )
    return rows


def latency(server: Server, texts: list[str], full_rate: float, seconds: int) -> list[Row]:
    detector, checks = umbrage.load(threads=1), ways.checks(texts)
    direct = [timed(detector.check, text) for text in texts[:1000]]
    alone = server.flat_out("/v1/check", checks[:1000], 1, seconds).median_seconds
    half = server.at_rate(checks, full_rate / 2, seconds)
    with ThreadPoolExecutor() as pool:
        long_text = ways.checks([" ".join(texts)[:100_000]])
        pool.submit(server.flat_out, "/v1/check", long_text, 2, seconds)
        beside_long = server.at_rate(checks, 100, seconds)
    with ThreadPoolExecutor() as pool:
        flood = pool.submit(server.flat_out, "/v1/check", checks, 512, seconds)
        probes = []
        while not flood.done():
            probes.append(timed(lambda: server.http.get("/health").raise_for_status()))
            time.sleep(0.05)
    overload = f"{flood.result().rate:,.0f} texts/s served, {flood.result().refused:,} refused"
    cases = {
        "the library's check": percentiles(direct),
        "one client (target: within 2 ms)": {"Median, ms": alone * 1000},
        f"half load, {full_rate / 2:,.0f}/s (target: p99 under 100 ms)": percentiles(half),
        "100/s, beside texts of 100,000 characters": percentiles(beside_long),
        f"health, at 512 connections ({overload})": percentiles(probes),
    }
    return [{"Case": case, **figures} for case, figures in cases.items()]


def analysis(text: str, by_sentence: bool = False) -> str:
    fields = {"requestedAttributes": {"TOXICITY": {}}, "spanAnnotations": by_sentence}
    return json.dumps({"comment": {"text": text}, "languages": ["en"], **fields})


def multipart(texts: list[str]) -> str:
    parts = (
        f"--PART\nContent-ID: <a + {number}>\n\nPOST {ANALYZE} HTTP/1.1\n\n{analysis(text)}\n"
        for number, text in enumerate(texts)
    )
    return "".join(parts) + "--PART--\n"


def percentiles(seconds: list[float]) -> Row:
    median, p99 = np.percentile(seconds, [50, 99]) * 1000
    return {"Median, ms": median, "p99, ms": p99}
