"""Perspective's addresses."""

import asyncio
from collections.abc import Sequence
from functools import partial
from typing import Any

from fastapi import APIRouter
from pydantic import BaseModel
from starlette.requests import Request
from starlette.responses import Response

from umbrage.serve import limits
from umbrage.serve.lanes import each
from umbrage.serve.perspective import messages
from umbrage.serve.perspective.analysis import Question, analyze, as_question
from umbrage.serve.perspective.discovery import VERSION, discovery_document
from umbrage.serve.perspective.errors import bad_request, in_perspective_terms
from umbrage.serve.perspective.feedback import suggest_score
from umbrage.serve.perspective.multipart import Part, read_parts, write_parts
from umbrage.serve.service import Service
from umbrage.serve.web.access import missing_key
from umbrage.serve.web.bodies import parse_json, read_body
from umbrage.serve.web.front import as_refusal
from umbrage.serve.web.refusal import Refusal
from umbrage.serve.web.responses import json_response
from umbrage.serve.web.routes import JsonRoute, Served

_ANALYZE = f"/{VERSION}/comments:analyze"
_SUGGEST = f"/{VERSION}/comments:suggestscore"
_COST_OF_SENTENCES = 3
_MULTIPART = {"content": {"multipart/mixed": {"schema": {"type": "string"}}}}


class _PerspectiveRoute(JsonRoute):
    async def read(self, model: type[BaseModel], request: Request, service: Service) -> BaseModel:
        try:
            return await super().read(model, request, service)
        except Refusal as refusal:
            raise in_perspective_terms(refusal) from None


methods = APIRouter(route_class=_PerspectiveRoute, tags=["Perspective"])
router = APIRouter(tags=["Perspective"])


@methods.post(_ANALYZE, response_model=messages.AnalyzeCommentResponse)
async def analyze_a_comment(body: messages.AnalyzeCommentRequest, service: Served) -> bytes:
    """Scores on Perspective's scale, for the attributes that `/v1/model` lists."""
    question = as_question(body, service)
    size = len(body.text) * (_COST_OF_SENTENCES if body.span_annotations else 1)
    [answer] = await service.lanes.map(partial(analyze, service), [question], size)
    if isinstance(answer, Refusal):
        raise answer
    return answer


@methods.post(_SUGGEST, response_model=messages.SuggestCommentScoreResponse)
async def suggest_a_score(body: messages.SuggestCommentScoreRequest, service: Served) -> bytes:
    """Stores the comment as a decision, unless `doNotStore` is true."""
    work = each(partial(suggest_score, service=service))
    return (await service.lanes.map(work, [body], len(body.text), writes=True))[0]


@router.get("/$discovery/rest")
def discovery(request: Request, service: Served) -> dict[str, Any]:
    """What `googleapiclient.discovery.build` reads."""
    return discovery_document(service.access.root_url(request.headers))


@router.post(
    "/batch",
    response_class=Response,
    responses={200: _MULTIPART},
    openapi_extra={"requestBody": _MULTIPART},
)
async def batch(request: Request, service: Served) -> Response:
    """Up to 100 calls in Google's batch format. The key may be in the parts."""
    parts = await _admitted_parts(request, service)
    size = sum(len(part.body) for part in parts)
    writes = any(part.path == _SUGGEST for part in parts)
    answers = await service.lanes.map(partial(_answers, service), parts, size, writes=writes)
    return write_parts(zip(parts, answers, strict=True))


async def _admitted_parts(request: Request, service: Service) -> list[Part]:
    body = await read_body(request, limits.PERSPECTIVE_BATCH_BYTES, service.arriving)
    admitted = service.access.admits(request.headers, request.url.query)
    content_type, most = request.headers.get("content-type", ""), limits.PERSPECTIVE_BATCH_PARTS
    try:
        parts = await asyncio.to_thread(read_parts, content_type, body, most + 1)
    except Refusal as refusal:
        raise (refusal if admitted else missing_key()) from None
    if not admitted and not all(service.access.admits(part.headers, part.query) for part in parts):
        raise missing_key()
    if len(parts) > most:
        raise bad_request("INVALID_REQUEST", f"A batch may have up to {most} parts. Split it.")
    return parts


def _answers(service: Service, parts: Sequence[Part]) -> list[Response]:
    begun = [_begin(part, service) for part in parts]
    analyses = iter(analyze(service, [step for step in begun if isinstance(step, Question)]))
    answers = (next(analyses) if isinstance(step, Question) else step for step in begun)
    return [
        answer.response() if isinstance(answer, Refusal) else json_response(answer)
        for answer in answers
    ]


def _begin(part: Part, service: Service) -> Question | bytes | Refusal:
    """A comment that is still to be scored, or else the part's answer."""
    if part.method != "POST" or part.path not in (_ANALYZE, _SUGGEST):
        return Refusal(404, f"A part must POST to {_ANALYZE} or {_SUGGEST}.")
    try:
        if part.path == _ANALYZE:
            return as_question(parse_json(messages.AnalyzeCommentRequest, part.body), service)
        return suggest_score(parse_json(messages.SuggestCommentScoreRequest, part.body), service)
    except Exception as error:
        return in_perspective_terms(as_refusal(error))
