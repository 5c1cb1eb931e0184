"""`umbrage serve` beside the library, on the same cores, which wrk shares. Needs wrk."""

import json
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from itertools import cycle, islice

import numpy as np
import pandas as pd

import umbrage
from benchmarks import common
from benchmarks.load import Server, serving

CONNECTIONS = 32
BATCH = 100
ANALYZE = "/v1alpha1/comments:analyze"


def main() -> None:
    arguments = common.parser(__doc__)
    arguments.add_argument("--seconds", type=int, default=4, help="of load on each route")
    arguments.add_argument("--requests", type=int, default=200_000, help="for the memory test")
    arguments.add_argument("--rows", type=int, default=100_000, help="in the upload")
    options = arguments.parse_args()
    texts = common.edos(options.data, "test").text.tolist()
    checks = [json.dumps({"text": text}) for text in texts]
    common.print_machine()
    with serving() as server:
        full_rate = throughput(server, texts, checks, options.seconds)
        latency(server, texts, checks, full_rate, options.seconds)
        memory(server, checks, options.requests, full_rate)
        review(server, texts, checks, options.rows)


def throughput(server: Server, texts: list[str], checks: list[str], seconds: int) -> float:
    detector = umbrage.load()
    list(detector.check_many(texts))
    library = len(texts) / timed(lambda: list(detector.check_many(texts)))
    batches = [texts[start : start + BATCH] for start in range(0, len(texts), BATCH)]
    explained = [json.dumps({"text": text, "explain": True}) for text in texts]
    routes = {
        "check (target 70%)": ("/v1/check", checks, 1),
        "check, explained": ("/v1/check", explained, 1),
        f"check, batches of {BATCH} (target 90%)": (
            "/v1/check/batch",
            [json.dumps({"texts": batch}) for batch in batches],
            BATCH,
        ),
        "analyze (target 70%)": (ANALYZE, list(map(analysis, texts)), 1),
        "analyze, by sentence": (ANALYZE, [analysis(text, by_sentence=True) for text in texts], 1),
        f"analyze, batches of {BATCH}": ("/batch", list(map(multipart, batches)), BATCH),
    }
    server.flat_out("/v1/check", checks, CONNECTIONS, 2)
    rates = {"the library's check_many": library}
    for name, (path, bodies, size) in routes.items():
        content_type = "multipart/mixed; boundary=PART" if path == "/batch" else "application/json"
        load = server.flat_out(path, bodies, CONNECTIONS, seconds, content_type)
        if load.refused:
            raise SystemExit(f"{name}: {load.refused} requests were refused")
        rates[name] = load.rate * size
    rows = [(name, f"{rate:,.0f}", f"{rate / library:.0%}") for name, rate in rates.items()]
    title = f"EDOS test posts, {CONNECTIONS} connections"
    common.print_table(title, ["Route", "Texts/s", "Of the library"], rows)
    return rates["check (target 70%)"]


def latency(
    server: Server, texts: list[str], checks: list[str], full_rate: float, seconds: int
) -> None:
    detector = umbrage.load(threads=1)
    direct = [timed(lambda text=text: detector.check(text)) for text in texts[:1000]]
    alone = server.flat_out("/v1/check", checks[:1000], 1, seconds).median_seconds
    half = server.at_rate(checks, full_rate / 2, seconds)
    with ThreadPoolExecutor() as pool:
        long_text = json.dumps({"text": " ".join(texts)[:100_000]})
        pool.submit(server.flat_out, "/v1/check", [long_text], 2, seconds)
        beside_long = server.at_rate(checks, 100, seconds)
    with ThreadPoolExecutor() as pool:
        flood = pool.submit(server.flat_out, "/v1/check", checks, 512, seconds)
        probes = []
        while not flood.done():
            probes.append(timed(lambda: server.http.get("/health").raise_for_status()))
            time.sleep(0.05)
    overload = f"{flood.result().rate:,.0f} texts/s served, {flood.result().refused:,} refused"
    rows = [
        ("the library's check", *percentiles(direct)),
        ("one client (target: within 2 ms)", f"{alone * 1000:.2f}", ""),
        (f"half load, {full_rate / 2:,.0f}/s (target: p99 under 100 ms)", *percentiles(half)),
        ("100/s, beside texts of 100,000 characters", *percentiles(beside_long)),
        (f"health, at 512 connections ({overload})", *percentiles(probes)),
    ]
    common.print_table("Latency", ["Case", "Median, ms", "p99, ms"], rows)


def memory(server: Server, checks: list[str], requests: int, full_rate: float) -> None:
    rows, done = [], 0
    while True:
        rows.append((f"{done:,}", f"{server.process.memory_info().rss / 1e6:.1f}"))
        if done >= requests:
            break
        seconds = max(1, round(min(requests / 4, requests - done) / full_rate))
        done += server.flat_out("/v1/check", checks, CONNECTIONS, seconds).answered
    common.print_table("Memory (target: flat)", ["Further requests", "Resident MB"], rows)


def review(server: Server, texts: list[str], checks: list[str], count: int) -> None:
    file = pd.DataFrame({"text": list(islice(cycle(texts), count))}).to_csv(index_label="id")
    started, beside = time.perf_counter(), []
    with ThreadPoolExecutor() as pool:
        storing = pool.submit(timed, lambda: server.http.post("/v1/uploads", content=file))
        beside += server.at_rate(checks, 50, 2)
    while server.http.get("/v1/uploads").json()[0]["scanned"] < count:
        time.sleep(0.2)
    seconds = time.perf_counter() - started
    rows = [
        ("stored, and acknowledged", f"{storing.result():.1f} s"),
        ("scanned", f"{seconds:.1f} s, {count / seconds:,.0f} rows/s"),
        ("checks meanwhile, median and p99", " and ".join(percentiles(beside)) + " ms"),
    ]
    common.print_table(f"An upload of {count:,} rows", ["Step", "Time"], rows)

    feedback = {
        "comment": {"text": texts[0]},
        "attributeScores": {"TOXICITY": {"summaryScore": {"value": 1}}},
    }
    calls = [
        ("POST", "/v1/decisions", lambda n: {"comment_id": n, "abusive": True}),
        ("POST", "/v1alpha1/comments:suggestscore", lambda _: feedback),
        *(
            ("GET", path, lambda _: None)
            for path in (
                *("/v1/queue", "/v1/queue?order=uncertain", "/v1/queue?label=sexism&upload=1"),
                *("/v1/decisions", "/v1/export", "/v1/uploads", "/v1/model", "/ready", "/metrics"),
                *("/$discovery/rest", "/", "/docs"),
            )
        ),
        ("DELETE", "/v1/decisions/{}", lambda _: None),
    ]
    rows = []
    for method, path, body in calls:
        answers = (server.http.request(method, path.format(n), json=body(n)) for n in range(1, 21))
        median, _ = percentiles(
            [each.raise_for_status().elapsed.total_seconds() for each in answers]
        )
        rows.append((f"{method} {path}", median))
    deleting = timed(lambda: server.http.delete("/v1/uploads/1").raise_for_status())
    rows.append(("DELETE /v1/uploads/1", f"{deleting * 1000:.0f}"))
    common.print_table(f"With {count:,} comments in the queue", ["Route", "Median, ms"], rows)


def analysis(text: str, by_sentence: bool = False) -> str:
    fields = {"requestedAttributes": {"TOXICITY": {}}, "spanAnnotations": by_sentence}
    return json.dumps({"comment": {"text": text}, "languages": ["en"], **fields})


def multipart(texts: list[str]) -> str:
    parts = (
        f"--PART\nContent-ID: <a + {number}>\n\nPOST {ANALYZE} HTTP/1.1\n\n{analysis(text)}\n"
        for number, text in enumerate(texts)
    )
    return "".join(parts) + "--PART--\n"


def timed(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def percentiles(seconds: list[float]) -> list[str]:
    return [f"{value * 1000:.2f}" for value in np.percentile(seconds, [50, 99])]


if __name__ == "__main__":
    main()
