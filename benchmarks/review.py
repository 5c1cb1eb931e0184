"""An upload, and the review page's routes once it fills the queue."""

from concurrent.futures import ThreadPoolExecutor
from statistics import median

from benchmarks import ways
from benchmarks.load import Server, serving
from benchmarks.part import Row, Setting, Tables
from benchmarks.serve import percentiles
from benchmarks.texts import numbered, reddit_comments
from benchmarks.usage import timed, watch

_REPEATS = 20
_FEEDBACK = {
    "comment": {"text": "Only an idiot would say that."},
    "attributeScores": {"TOXICITY": {"summaryScore": {"value": 1}}},
}
_PAGES = (
    *("/v1/queue", "/v1/queue?order=uncertain", "/v1/queue?label=sexism&upload=1"),
    *("/v1/decisions", "/v1/export", "/v1/uploads", "/v1/model", "/ready", "/metrics"),
    *("/$discovery/rest", "/", "/docs"),
)
_CALLS = [
    ("POST", "/v1/decisions", lambda number: {"comment_id": number, "abusive": True}),
    ("POST", "/v1alpha1/comments:suggestscore", lambda _: _FEEDBACK),
    *(("GET", path, lambda _: None) for path in _PAGES),
    ("DELETE", "/v1/decisions/{}", lambda _: None),
    ("DELETE", "/v1/comments/{}", lambda _: None),
]


def upload_and_queue(setting: Setting) -> Tables:
    comments = reddit_comments(setting.data)
    sample = numbered(comments, setting.count(5000, 100))
    library, uploads, answers = len(sample) / ways.python(sample).seconds, [], {}
    for size in setting.sizes(10_000, 100):
        texts = numbered(comments, size)
        with serving() as server:
            file, checks = ways.as_csv(texts), ways.checks(sample)
            (seconds, peak), figures = watch(server.process.pid, upload, server, file, size, checks)
            rates = {"Rows/s": size / seconds, "Of check_many": size / seconds / library}
            uploads.append(
                {"Rows": size, "Scanned, s": seconds, **rates, "Peak MB": peak, **figures}
            )
            for route, taken in time_routes(server).items():
                answers.setdefault(route, {"Route": route})[f"{size:,} comments"] = taken * 1000
    yield "An upload of Reddit comments, with 50 checks a second at first", uploads
    yield "Median milliseconds, by the length of the queue", list(answers.values())


def upload(server: Server, file: str, rows: int, checks: list[str]) -> Row:
    with ThreadPoolExecutor() as pool:
        storing = pool.submit(timed, server.upload, file)
        beside = percentiles(server.at_rate(checks, 50, 2))
    server.await_scan(rows)
    return {"Stored, s": storing.result()} | {f"Checks: {key}": ms for key, ms in beside.items()}


def time_routes(server: Server) -> dict[str, float]:
    seconds = {}
    for method, path, body in _CALLS:
        numbers = range(1, _REPEATS + 1)
        answers = (server.http.request(method, path.format(n), json=body(n)) for n in numbers)
        taken = [answer.raise_for_status().elapsed.total_seconds() for answer in answers]
        seconds[f"{method} {path.format('ID')}"] = median(taken)
    erased = server.http.delete("/v1/uploads/1").raise_for_status()
    return seconds | {"DELETE /v1/uploads/ID": erased.elapsed.total_seconds()}
