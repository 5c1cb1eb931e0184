"""Put the routes together."""

import sqlite3
from typing import Any

from fastapi import FastAPI
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp

from umbrage.serve.api import checking, files, review, status
from umbrage.serve.page import routes as pages
from umbrage.serve.perspective import routes as perspective
from umbrage.serve.service import Service
from umbrage.serve.web.bodies import invalid
from umbrage.serve.web.front import Front, as_refusal
from umbrage.serve.web.refusal import ErrorAnswer, Refusal
from umbrage.serve.web.routes import JsonRoute

_ROUTERS = (
    checking.router,
    perspective.methods,
    perspective.router,
    review.methods,
    review.router,
    files.router,
    status.router,
    pages.router,
)
_ANSWERED_FAILURES = (HTTPException, RequestValidationError, Refusal, sqlite3.Error, OSError)
_KEYS = {
    "header": {"type": "apiKey", "in": "header", "name": "X-API-Key"},
    "query": {"type": "apiKey", "in": "query", "name": "key"},
}


def build_app(service: Service) -> ASGIApp:
    app = FastAPI(
        title="Umbrage",
        summary="Find abusive comments, and say what kind of abuse each is.",
        version=status.VERSION,
        responses={"4XX": {"model": ErrorAnswer, "description": "Refused. The message says why."}},
        generate_unique_id_function=lambda route: route.name,
        # FastAPI's own pages load scripts from a CDN, and its telemetry records requests.
        docs_url=None,
        redoc_url=None,
        telemetry={"tracing": False, "metrics": False, "logs": False, "auto_configure": False},
        exception_handlers=dict.fromkeys(_ANSWERED_FAILURES, _refuse),
    )
    for router in _ROUTERS:
        app.include_router(router)
    app.mount("/static", StaticFiles(packages=[("umbrage.serve.page", "static")]))
    if service.access.needs_key:
        _document_keys(app.openapi())
    routes = (route for router in _ROUTERS for route in router.routes)
    direct = {
        route.path: route.get_route_handler() for route in routes if isinstance(route, JsonRoute)
    }
    return Front(app, service, direct)


async def _refuse(_: Request, error: Exception) -> Response:
    if isinstance(error, RequestValidationError):
        return invalid(error.errors()).response()
    if isinstance(error, HTTPException):
        response = Refusal(error.status_code, f"{error.detail}. /docs lists the routes.").response()
        response.headers.update(error.headers or {})
        return response
    return as_refusal(error).response()


def _document_keys(specification: dict[str, Any]) -> None:
    specification["components"]["securitySchemes"] = _KEYS
    specification["security"] = [{name: []} for name in _KEYS]
