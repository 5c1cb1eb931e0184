"""The one shape of an error. It is Perspective's, whose clients already read it."""

from typing import Any

from pydantic import BaseModel
from starlette.responses import Response

from umbrage.serve.web.responses import json_response

_STATUS_NAMES = {
    401: "UNAUTHENTICATED",
    403: "PERMISSION_DENIED",
    404: "NOT_FOUND",
    429: "RESOURCE_EXHAUSTED",
    500: "INTERNAL",
    503: "UNAVAILABLE",
}
_RETRY = {"Retry-After": "1"}
# httplib2, under Google's client, fails on a challenge that has no parameter.
CHALLENGE = {"WWW-Authenticate": 'Bearer realm="Umbrage"'}
_HEADERS = {401: CHALLENGE, 429: _RETRY, 503: _RETRY}


class Error(BaseModel):
    code: int
    message: str
    status: str
    details: list[dict[str, Any]]


class ErrorAnswer(BaseModel):
    error: Error


class Refusal(Exception):
    """A request that will not be served. The message gives the cause and the next step."""

    def __init__(self, code: int, message: str, *details: dict[str, Any]) -> None:
        super().__init__(message)
        status = _STATUS_NAMES.get(code, "INVALID_ARGUMENT")
        self.error = Error(code=code, message=message, status=status, details=list(details))

    def response(self) -> Response:
        code = self.error.code
        return json_response(ErrorAnswer(error=self.error), code, _HEADERS.get(code))


def overloaded() -> Refusal:
    return Refusal(429, "The server has as much work waiting as it will take. Try again shortly.")
