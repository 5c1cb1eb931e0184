"""Read request bodies, within limits."""

import re
from collections.abc import AsyncIterator, Mapping, Sequence
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError
from starlette.requests import Request

from umbrage.serve.web.capacity import Capacity
from umbrage.serve.web.refusal import Refusal

Model = TypeVar("Model", bound=BaseModel)

_LONE_SURROGATE = re.compile(r"(\\\\|\\u[dD][89abAB]\w\w\\u[dD][c-fC-F]\w\w)|\\u[dD][89a-fA-F]\w\w")
_FAULTS_SHOWN = 5


async def body_chunks(request: Request, limit: int) -> AsyncIterator[bytes]:
    """Refuses as soon as the body is known to be too large, which is usually before it starts."""
    declared, received, more = int(request.headers.get("content-length", 0)), 0, True
    while max(declared, received) <= limit:
        if not more:
            return
        message = await request.receive()
        if message["type"] == "http.disconnect":
            raise Refusal(400, "The client left before the request was whole.")
        received += len(message["body"])
        more = message["more_body"]
        yield message["body"]
    raise Refusal(413, f"The body is over the limit of {limit >> 20} MB. Send it in parts.")


async def read_body(request: Request, limit: int, arriving: Capacity) -> bytes:
    chunks = []
    try:
        async for chunk in body_chunks(request, limit):
            arriving.take(len(chunk))
            chunks.append(chunk)
        return b"".join(chunks)
    finally:
        arriving.give_back(sum(map(len, chunks)))


def parse_json(model: type[Model], body: bytes) -> Model:
    # Clients cut comments in the middle of a character, and publish them if we refuse.
    text = body.decode("utf-8-sig", "replace")
    text = _LONE_SURROGATE.sub(lambda found: found[1] or "\ufffd", text)
    try:
        return model.model_validate_json(text)
    except ValidationError as error:
        raise invalid(error.errors(include_url=False, include_input=False)) from None


def invalid(faults: Sequence[Mapping[str, Any]]) -> Refusal:
    shown = faults[:_FAULTS_SHOWN]
    lines = (f"{'.'.join(map(str, fault['loc'])) or 'body'}: {fault['msg']}" for fault in shown)
    too_large = any(fault["type"] in ("too_long", "string_too_long") for fault in shown)
    return Refusal(413 if too_large else 422, "; ".join(lines) + ".")
