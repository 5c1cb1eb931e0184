"""`comments:analyze`."""

from typing import Any

from pydantic_core import to_json

from umbrage.detect.language import guess_language
from umbrage.results import Verdict
from umbrage.serve.perspective import errors
from umbrage.serve.perspective.messages import AnalyzeCommentRequest, CommentRequest
from umbrage.serve.perspective.sentences import sentences, whole
from umbrage.serve.service import Service


def analyze(request: AnalyzeCommentRequest, service: Service) -> bytes:
    errors.check_text(request.text)
    labels = _labels(request, service)
    verdict, language = judge(request, service)
    stated = request.stated_languages
    # Callers publish the comment when a call fails, so a guess never hides abuse that we did see.
    if verdict.status == "unsupported_language" and (stated or not verdict.flagged):
        if labels and not request.drop_unsupported_attributes:
            raise errors.unsupported_language(next(iter(labels)), stated, [language])
        labels = {}
    answer = {
        "attributeScores": _attribute_scores(request, labels, verdict, language, service),
        "languages": stated or [language],
        "detectedLanguages": [language],
    }
    return with_client_token(answer, request)


def judge(request: CommentRequest, service: Service) -> tuple[Verdict, str]:
    """The verdict, and the language that the text is taken to be in."""
    known = service.detector.model.manifest.languages
    stated = [code.replace("_", "-").split("-")[0].lower() for code in request.stated_languages]
    believed = next((code for code in stated if code in known), stated[0] if stated else None)
    verdict = service.detector.check(request.text, believed)
    service.metrics.count_text(verdict)
    if not believed and len(known) == 1 and verdict.status == "ok":
        return verdict, known[0]
    return verdict, believed or guess_language(request.text.lower())[0]


def with_client_token(answer: dict[str, Any], request: CommentRequest) -> bytes:
    token = request.client_token
    return to_json(answer if token is None else {**answer, "clientToken": token})


def _labels(request: AnalyzeCommentRequest, service: Service) -> dict[str, str]:
    if not request.requested_attributes:
        raise errors.bad_request(
            "NO_REQUESTED_ATTRIBUTES", 'Name some requestedAttributes, such as {"TOXICITY": {}}.'
        )
    labels = {}
    for attribute in request.requested_attributes:
        if label := service.attributes.label(attribute):
            labels[attribute] = label
        elif not request.drop_unsupported_attributes:
            raise errors.unknown_attribute(attribute, list(service.attributes.labels))
    return labels


def _attribute_scores(
    request: AnalyzeCommentRequest,
    labels: dict[str, str],
    verdict: Verdict,
    language: str,
    service: Service,
) -> dict[str, Any]:
    spans = (sentences if request.span_annotations and labels else whole)(request.text)
    own_verdicts = [service.detector.check(span.text, language) for span in spans if spans[1:]]
    scores = {}
    for attribute, label in labels.items():
        parameters = (request.requested_attributes or {})[attribute]
        least = (parameters and parameters.score_threshold) or 0
        summary = service.attributes.score(verdict, label)
        values = [service.attributes.score(own, label) for own in own_verdicts] or [summary]
        entry: dict[str, Any] = {}
        if span_scores := [
            {"begin": span.begin, "end": span.end, "score": _score(value)}
            for span, value in zip(spans, values, strict=True)
            if value >= least
        ]:
            entry["spanScores"] = span_scores
        if summary >= least:
            entry["summaryScore"] = _score(summary)
        if entry:
            scores[attribute] = entry
    return scores


def _score(value: float) -> dict[str, Any]:
    return {"value": value, "type": "PROBABILITY"}
