"""What the server is running, and how it is doing."""

from importlib.metadata import version

from fastapi import APIRouter
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest
from pydantic import BaseModel, Field
from starlette.responses import PlainTextResponse, Response

from umbrage.serve import limits
from umbrage.serve.web.refusal import ErrorAnswer, Refusal
from umbrage.serve.web.routes import Served

router = APIRouter(tags=["Status"])
VERSION = version("umbrage")
_NO_KEY: dict[str, list[object]] = {"security": []}


class Label(BaseModel):
    name: str
    definition: str | None
    threshold: float | None = Field(description="Null for a label that no threshold decides.")
    flags: bool = Field(description="Whether it flags a text.")


class ModelDetails(BaseModel):
    name: str
    fingerprint: str = Field(description="Changes whenever the model does.")
    umbrage_version: str
    languages: list[str]
    labels: list[Label]
    perspective_attributes: list[str]
    limits: dict[str, int]


class Health(BaseModel):
    status: str


@router.get("/v1/model")
async def describe_the_model(service: Served) -> ModelDetails:
    """Its labels, the thresholds in force, and this server's limits."""
    detector = service.detector
    return ModelDetails(
        name=detector.model.manifest.name,
        fingerprint=detector.model.fingerprint,
        umbrage_version=VERSION,
        languages=list(detector.model.manifest.languages),
        labels=[
            Label(
                name=name,
                definition=detector.tree.definitions.get(name),
                threshold=detector.thresholds.get(name),
                flags=name in service.ranking.flagging,
            )
            for name in detector.tree.names
        ],
        perspective_attributes=list(service.attributes.labels),
        limits={
            "body_bytes": limits.BODY_BYTES,
            "text_characters": limits.TEXT_CHARACTERS,
            "batch_texts": limits.BATCH_TEXTS,
            "upload_bytes": limits.UPLOAD_BYTES,
            "upload_rows": limits.UPLOAD_ROWS,
        },
    )


@router.get("/health", openapi_extra=_NO_KEY)
async def health() -> Health:
    """Answers for as long as the process lives, whatever the load."""
    return Health(status="ok")


@router.get("/ready", responses={503: {"model": ErrorAnswer}}, openapi_extra=_NO_KEY)
async def readiness(service: Served) -> Health:
    """503 while there is no room for another short text."""
    capacity = service.lanes.capacities["short"]
    if capacity.used >= capacity.most:
        raise Refusal(503, "The queue of short texts is full.")
    return Health(status="ready")


@router.get("/metrics", response_class=PlainTextResponse)
async def metrics(service: Served) -> Response:
    """In Prometheus's text format."""
    return Response(generate_latest(service.metrics.registry), media_type=CONTENT_TYPE_LATEST)
