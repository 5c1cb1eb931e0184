"""JSON answers, written without being validated again."""

from collections.abc import Mapping

from pydantic_core import to_json
from starlette.responses import Response


def json_response(
    content: object, code: int = 200, headers: Mapping[str, str] | None = None
) -> Response:
    """`content` is plain data, models, or JSON that is already bytes."""
    body = content if isinstance(content, bytes) else to_json(content)
    return Response(body, code, headers, "application/json")
