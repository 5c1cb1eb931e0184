"""The review page and the API reference, each behind the API key if there is one."""

from typing import Any

from fastapi import APIRouter
from jinja2 import Environment, PackageLoader, StrictUndefined
from starlette.requests import Request
from starlette.responses import HTMLResponse, Response

from umbrage.serve.page.reference import operations_by_tag
from umbrage.serve.service import Service
from umbrage.serve.web.access import SESSION_COOKIE
from umbrage.serve.web.refusal import CHALLENGE
from umbrage.serve.web.routes import Served

router = APIRouter(include_in_schema=False)
_templates = Environment(
    loader=PackageLoader("umbrage.serve.page"), autoescape=True, undefined=StrictUndefined
)
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; base-uri 'none'; frame-ancestors 'none'",
    "Referrer-Policy": "same-origin",
}


@router.get("/")
def review_page(request: Request, service: Served) -> Response:
    return _page(request, service, "review.html")


@router.get("/docs")
def reference_page(request: Request, service: Served) -> Response:
    return _page(request, service, "docs.html", tags=operations_by_tag(request.app.openapi()))


@router.post("/sign-out")
def sign_out() -> Response:
    response = Response(status_code=204)
    response.delete_cookie(SESSION_COOKIE)
    return response


def _page(request: Request, service: Service, template: str, **context: Any) -> Response:
    access = service.access
    token = access.token(request.headers, request.url.query)
    if access.needs_key and token is None:
        page = _templates.get_template("sign_in.html").render(signed_in=False)
        return HTMLResponse(page, 401, _HEADERS | CHALLENGE)
    page = _templates.get_template(template).render(context, signed_in=token is not None)
    response = HTMLResponse(page, headers=_HEADERS)
    if token:
        secure = access.root_url(request.headers).startswith("https:")
        response.set_cookie(SESSION_COOKIE, token, httponly=True, secure=secure, samesite="lax")
    return response
