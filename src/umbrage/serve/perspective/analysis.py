"""`comments:analyze`."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from pydantic_core import to_json

from umbrage.results import Verdict
from umbrage.serve.perspective import errors
from umbrage.serve.perspective.languages import believed_language, guessed_language
from umbrage.serve.perspective.messages import AnalyzeCommentRequest, CommentRequest
from umbrage.serve.perspective.sentences import sentences, whole
from umbrage.serve.service import Service
from umbrage.serve.web.refusal import Refusal


class Question(NamedTuple):
    """A request that is fit to be scored."""

    request: AnalyzeCommentRequest
    labels: dict[str, str]
    """Our label for each attribute."""
    language: str | None


def as_question(request: AnalyzeCommentRequest, service: Service) -> Question:
    errors.check_text(request.text)
    return Question(request, _labels(request, service), believed_language(request, service))


def analyze(service: Service, questions: Sequence[Question]) -> list[bytes | Refusal]:
    """An answer to each, in order. The comments of one language are scored together."""
    verdicts = {}
    for language in {question.language for question in questions}:
        texts = [question.request.text for question in questions if question.language == language]
        verdicts[language] = iter(service.detector.check_together(texts, language))
    return [_answer(question, next(verdicts[question.language]), service) for question in questions]


def _answer(question: Question, verdict: Verdict, service: Service) -> bytes | Refusal:
    service.metrics.count_text(verdict)
    request, labels, believed = question
    language = believed or guessed_language(request.text, verdict, service)
    stated = request.stated_languages
    # Callers publish the comment when a call fails, so a guess never hides abuse that we did see.
    if verdict.status == "unsupported_language" and (stated or not verdict.flagged):
        if labels and not request.drop_unsupported_attributes:
            return errors.unsupported_language(next(iter(labels)), stated, [language])
        labels = {}
    answer = {
        "attributeScores": _attribute_scores(request, labels, verdict, language, service),
        "languages": stated or [language],
        "detectedLanguages": [language],
    }
    return with_client_token(answer, request)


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
    own_verdicts = []
    if len(spans) > 1:
        own_verdicts = service.detector.check_together((span.text for span in spans), language)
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
