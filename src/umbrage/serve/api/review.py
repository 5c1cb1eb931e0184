"""The queue, and decisions on what is in it."""

from functools import partial
from typing import Annotated

from fastapi import APIRouter, Query
from pydantic import BaseModel, ConfigDict, Field, StrictBool

from umbrage.detect.judge import POLICY_LABEL
from umbrage.serve import limits
from umbrage.serve.ranking import ALL, FLAGGED, UNCHECKED
from umbrage.serve.service import Service
from umbrage.serve.store import decisions, queue
from umbrage.serve.web.refusal import Refusal
from umbrage.serve.web.routes import LARGEST_ID, Id, JsonRoute, Served

router = APIRouter(tags=["Review"])
methods = APIRouter(route_class=JsonRoute, tags=["Review"])
Limit = Annotated[int, Query(ge=1, le=100)]
Offset = Annotated[int, Query(ge=0, le=LARGEST_ID)]


class Queue(BaseModel):
    comments: list[queue.QueuedComment]
    counts: dict[str, int] = Field(description="How many comments wait under each `label`.")
    decisions: int = Field(description="How many decisions are stored.")


class DecisionRequest(BaseModel):
    model_config = ConfigDict(
        extra="forbid",
        json_schema_extra={"examples": [{"text": "Nobody asked, genius.", "abusive": True}]},
    )

    comment_id: int | None = Field(None, ge=1, le=LARGEST_ID, strict=True)
    text: str | None = Field(
        None, max_length=limits.TEXT_CHARACTERS, description="In place of `comment_id`."
    )
    abusive: StrictBool
    labels: dict[str, StrictBool] = Field({}, description="Any labels that you are sure of.")


@router.get("/v1/queue")
def read_the_queue(
    service: Served,
    label: Annotated[
        str, Query(description="A top-level label, `:flagged` or `:unchecked`.")
    ] = ALL,
    order: queue.Order = "worst",
    upload: Annotated[int | None, Query(ge=1, le=LARGEST_ID)] = None,
    limit: Limit = 20,
    offset: Offset = 0,
) -> Queue:
    """The comments that have no decision yet."""
    known = [ALL, FLAGGED, UNCHECKED, POLICY_LABEL, *service.detector.tree.thresholded]
    # A misspelt label must not look like an empty queue. An earlier model may have had others.
    if label not in known and not queue.has_view(service.database, label):
        raise Refusal(422, f"label: must be one of {', '.join(known)}.")
    return Queue(
        comments=queue.waiting(service.database, label, order, upload, limit, offset),
        counts=queue.counts(service.database, upload),
        decisions=decisions.count(service.database),
    )


@router.delete("/v1/comments/{comment_id}", status_code=204)
def erase_a_comment(comment_id: Id, service: Served) -> None:
    """One that came by an upload or by `store`. A decision on it is kept."""
    if not queue.delete(service.database, comment_id):
        raise Refusal(404, f"The queue has no comment {comment_id}.")


@methods.post("/v1/decisions", response_model=decisions.Decision, status_code=201)
async def decide(body: DecisionRequest, service: Served) -> decisions.Decision:
    """It is on the disk before this answers. A second decision on a comment replaces the first."""
    labels, database = _decided_labels(body, service), service.database
    if body.text and body.text.strip() and body.comment_id is None:
        return await service.lanes.write(
            partial(decisions.on_text, database, body.text, labels, "api")
        )
    if body.text is not None or body.comment_id is None:
        raise Refusal(422, "Give either a comment_id, or a text that is not empty.")
    store = partial(decisions.on_comment, database, body.comment_id, labels)
    if decision := await service.lanes.write(store):
        return decision
    raise Refusal(404, f"The queue has no comment {body.comment_id}. It may have been deleted.")


@router.get("/v1/decisions")
def list_decisions(
    service: Served, limit: Limit = 20, offset: Offset = 0
) -> list[decisions.Decision]:
    """The latest first."""
    return decisions.latest(service.database, limit, offset)


@router.delete("/v1/decisions/{decision_id}", status_code=204)
def undo_a_decision(decision_id: Id, service: Served) -> None:
    """Its comment goes back in the queue."""
    if not decisions.undo(service.database, decision_id):
        raise Refusal(404, f"There is no decision {decision_id}.")


def _decided_labels(body: DecisionRequest, service: Service) -> dict[str, bool]:
    known, flagging = service.detector.tree.thresholded, service.ranking.flagging
    if not {*body.labels} <= {*known}:
        raise Refusal(422, f"labels: each must be one of {', '.join(known)}.")
    if not body.abusive and any(body.labels.get(label) for label in flagging):
        raise Refusal(422, "labels: a comment that is not abusive cannot have a label that flags.")
    implied = {} if body.abusive else dict.fromkeys(flagging, False)
    return {**implied, **body.labels, decisions.ABUSIVE: body.abusive}
