"""Routes that take JSON."""

from collections.abc import Callable, Coroutine
from typing import Annotated, Any, get_type_hints

from fastapi import Depends, Path
from fastapi.routing import APIRoute
from pydantic import BaseModel
from starlette.requests import Request
from starlette.responses import Response

from umbrage.serve import limits
from umbrage.serve.service import Service
from umbrage.serve.web.bodies import parse_json, read_body
from umbrage.serve.web.responses import json_response

LARGEST_ID = 2**53


async def _service(request: Request) -> Service:
    service: Service = request.scope["service"]
    return service


Served = Annotated[Service, Depends(_service)]
Id = Annotated[int, Path(ge=1, le=LARGEST_ID)]


class JsonRoute(APIRoute):
    """For `async def endpoint(body: Model, service: Served)`.

    FastAPI documents it as usual, but the body is validated once and the answer not at all.
    """

    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        model = get_type_hints(self.endpoint)["body"]

        async def handle(request: Request) -> Response:
            service = await _service(request)
            answer = await self.endpoint(await self.read(model, request, service), service)
            return json_response(answer, self.status_code or 200)

        return handle

    async def read(self, model: type[BaseModel], request: Request, service: Service) -> BaseModel:
        return parse_json(model, await read_body(request, limits.BODY_BYTES, service.arriving))
