"""Google's batch format: HTTP requests as the parts of a multipart body."""

import re
import secrets
from collections.abc import Iterable
from http import HTTPStatus
from typing import NamedTuple
from urllib.parse import unquote

from starlette.responses import Response

from umbrage.serve.perspective.errors import bad_request

_BOUNDARY = re.compile(r'multipart/mixed\s*;(?:[^;]*;)*?\s*boundary="?([^";]*[^";\s])', re.I)
_BLANK_LINE = re.compile(rb"\r?\n\r?\n")
_FOLD = re.compile(r"\r?\n(?=[ \t])")
_MOST_HEADERS = 100


class Part(NamedTuple):
    content_id: str
    method: str
    path: str
    query: str
    headers: dict[str, str]
    body: bytes


def read_parts(content_type: str, body: bytes, most: int) -> list[Part]:
    """The first `most` parts. `email`'s parser would build them all, however many there are."""
    boundary = _BOUNDARY.match(content_type)
    if not boundary:
        raise bad_request("INVALID_REQUEST", "A batch must be multipart/mixed, with a boundary.")
    delimiter = f"\n--{boundary[1]}".encode("latin-1", "replace")
    pieces = (b"\n" + body).split(delimiter, most + 1)
    if len(pieces) < 3 or not (pieces[-1].startswith(b"--") or len(pieces) > most + 1):
        raise bad_request("INVALID_REQUEST", "A batch needs a part, and its closing boundary.")
    return [_part(piece) for piece in pieces[1:-1]]


def write_parts(answers: Iterable[tuple[Part, Response]]) -> Response:
    boundary = f"batch_{secrets.token_hex(16)}"
    body = bytearray()
    for part, answer in answers:
        lines = [
            f"--{boundary}",
            "Content-Type: application/http",
            f"Content-ID: <response-{part.content_id}>",
            "",
            f"HTTP/1.1 {answer.status_code} {HTTPStatus(answer.status_code).phrase}",
            *(f"{name.title()}: {value}" for name, value in answer.headers.items()),
        ]
        body += "\r\n".join(lines).encode() + b"\r\n\r\n" + answer.body + b"\r\n"
    body += f"--{boundary}--\r\n".encode()
    return Response(bytes(body), media_type=f"multipart/mixed; boundary={boundary}")


def _part(piece: bytes) -> Part:
    outer, inner, body, *_ = _BLANK_LINE.split(piece, 2) + [b""] * 2
    request_line, _, headers = inner.partition(b"\n")
    method, target, *_ = request_line.decode("latin-1").split(None, 2) + [""] * 2
    path, _, query = re.sub(r"^https?://[^/]*", "", target).partition("?")
    content_id = _headers(outer).get("content-id", "").removeprefix("<").removesuffix(">")
    return Part(content_id, method, unquote(path), query, _headers(headers), body)


def _headers(block: bytes) -> dict[str, str]:
    lines = _FOLD.sub("", block.decode("utf-8", "replace")).replace("\r", "")
    fields = (line.partition(":") for line in lines.split("\n", _MOST_HEADERS)[:_MOST_HEADERS])
    return {name.lower(): value.strip() for name, _, value in fields}
