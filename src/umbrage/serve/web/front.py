"""The first and last code to see each request."""

import sqlite3
import time
from collections.abc import Awaitable, Callable, Mapping

from starlette.requests import Request
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from umbrage.serve.logs import log_failure
from umbrage.serve.service import Service
from umbrage.serve.web.access import missing_key
from umbrage.serve.web.refusal import Refusal

Handler = Callable[[Request], Awaitable[Response]]

# The pages ask for the key themselves, and a batch's key is in its parts.
_OPEN = {"/health", "/ready", "/", "/docs", "/batch"}
_HEADERS = [
    (b"cache-control", b"no-store"),
    (b"x-content-type-options", b"nosniff"),
    (b"cross-origin-resource-policy", b"same-origin"),
]


class Front:
    """Checks access, turns failures into answers, and counts.

    Routes in `direct` are called from here, past FastAPI's middleware and router.
    """

    def __init__(self, app: ASGIApp, service: Service, direct: Mapping[str, Handler]) -> None:
        self._app = app
        self._service = service
        self._direct = direct

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        started, code = time.perf_counter(), 0
        scope["service"] = self._service
        handler = self._direct.get(scope["path"]) if scope["method"] == "POST" else None

        async def send_on(message: Message) -> None:
            nonlocal code
            if message["type"] == "http.response.start":
                code = message["status"]
                message["headers"] = [*message["headers"], *_HEADERS]
            await send(message)

        try:
            self._check_access(scope)
            app = await handler(Request(scope, receive)) if handler else self._app
            await app(scope, receive, send_on)
        except Exception as error:
            refusal = as_refusal(error)
            if not code:
                await refusal.response()(scope, receive, send_on)
        route = scope["path"] if handler else getattr(scope.get("route"), "path", "other")
        self._service.metrics.count_request(route, code, time.perf_counter() - started)

    def _check_access(self, scope: Scope) -> None:
        access, path = self._service.access, scope["path"]
        headers = {
            name.decode("latin-1"): value.decode("latin-1") for name, value in scope["headers"]
        }
        access.check_site(headers)
        if path in _OPEN or path.startswith("/static/"):
            return
        if not access.admits(headers, scope["query_string"].decode("latin-1")):
            raise missing_key()


def as_refusal(error: Exception) -> Refusal:
    if isinstance(error, Refusal):
        return error
    log_failure("A request", error)
    if isinstance(error, sqlite3.OperationalError | OSError):
        cause = getattr(error, "strerror", error)
        return Refusal(503, f"The server cannot use its disk: {cause}. Nothing was stored.")
    return Refusal(500, "The server failed. Its log says where.")
