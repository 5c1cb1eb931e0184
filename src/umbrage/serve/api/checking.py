"""Judge texts."""

from collections.abc import Sequence
from functools import partial
from typing import Annotated, Any

from fastapi import APIRouter
from pydantic import BaseModel, ConfigDict, Field

from umbrage.detect import Detector
from umbrage.results import Status, Verdict
from umbrage.serve import limits
from umbrage.serve.service import Service
from umbrage.serve.store import queue
from umbrage.serve.web.routes import JsonRoute, Served

router = APIRouter(route_class=JsonRoute, tags=["Checking"])
Text = Annotated[str, Field(max_length=limits.TEXT_CHARACTERS)]


class CheckOptions(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)

    language: str | None = Field(None, description="Such as `en`. Replaces the guess.")
    explain: bool = Field(False, description="Add the words behind each label.")
    store: bool = Field(False, description="Put the text in the review queue.")


class CheckRequest(CheckOptions):
    text: Text = Field(examples=["Only an idiot would believe that."])


class BatchRequest(CheckOptions):
    texts: list[Text] = Field(
        max_length=limits.BATCH_TEXTS,
        fail_fast=True,
        examples=[["Thanks, that fixed it!", "Shut up, you clown."]],
    )


class Reason(BaseModel):
    start: int = Field(description="Counted in Unicode code points.")
    end: int
    label: str
    score: float
    text: str


class CheckAnswer(BaseModel):
    flagged: bool | None = Field(description="Null where the text could not be judged.")
    labels: list[str]
    status: Status
    scores: dict[str, float]
    policy: str | None = Field(None, description="The policy's rule, where one decided.")
    spans: list[Reason] | None = Field(None, description="With `explain`.")
    comment_id: int | None = Field(None, description="With `store`.")


class BatchAnswer(BaseModel):
    results: list[CheckAnswer]


@router.post("/v1/check", response_model=CheckAnswer)
async def check_one_text(body: CheckRequest, service: Served) -> dict[str, Any]:
    """The verdict that `umbrage check --json` gives."""
    return (await _check([body.text], body, service))[0]


@router.post("/v1/check/batch", response_model=BatchAnswer)
async def check_many_texts(body: BatchRequest, service: Served) -> dict[str, Any]:
    """A verdict for each text, in order."""
    return {"results": await _check(body.texts, body, service)}


async def _check(texts: list[str], options: CheckOptions, service: Service) -> list[dict[str, Any]]:
    work = partial(_judge, service, options.language, options.explain)
    size = sum(map(len, texts))
    results = await service.lanes.map(work, texts, size)
    if not options.store:
        return [answer for _, answer in results]
    judged = [queue.Judged(verdict, service.ranking.places(verdict)) for verdict, _ in results]
    ids = await service.lanes.write(partial(queue.add, service.database, texts, judged), size)
    return [answer | {"comment_id": id_} for (_, answer), id_ in zip(results, ids, strict=True)]


def _judge(
    service: Service, language: str | None, explain: bool, texts: Sequence[str]
) -> list[tuple[Verdict, dict[str, Any]]]:
    detector = service.detector
    if explain:
        results = [_explained(detector, text, language) for text in texts]
    else:
        results = [(each, each.as_dict()) for each in detector.check_together(texts, language)]
    for verdict, _ in results:
        service.metrics.count_text(verdict)
    return results


def _explained(
    detector: Detector, text: str, language: str | None
) -> tuple[Verdict, dict[str, Any]]:
    verdict, spans = detector.check_and_explain(text, language)
    return verdict, verdict.as_dict() | {"spans": [span.as_dict(text) for span in spans]}
