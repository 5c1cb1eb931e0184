"""`comments:suggestscore`."""

from umbrage.serve.perspective import errors
from umbrage.serve.perspective.analysis import with_client_token
from umbrage.serve.perspective.languages import believed_language, guessed_language
from umbrage.serve.perspective.messages import SuggestCommentScoreRequest
from umbrage.serve.service import Service
from umbrage.serve.store import decisions

# Coral Talk also names a moderator's action as the attribute. Whether each means "abusive":
_ACTIONS = {"APPROVED": False, "DELETED": True}


def suggest_score(request: SuggestCommentScoreRequest, service: Service) -> bytes:
    errors.check_text(request.text)
    labels = _labels(request, service)
    language = believed_language(request, service) or guessed_language(
        request.text, service.detector.check(request.text), service
    )
    if not request.do_not_store:
        decisions.on_text(service.database, request.text, labels, "suggestscore")
    answer = {"detectedLanguages": [language], "requestedLanguages": request.stated_languages}
    return with_client_token(answer, request)


def _labels(request: SuggestCommentScoreRequest, service: Service) -> dict[str, bool]:
    if not request.attribute_scores:
        raise errors.bad_request("NO_REQUESTED_ATTRIBUTES", "Give some attributeScores.")
    labels = {}
    for attribute, scores in request.attribute_scores.items():
        if scores.summary_score is None:
            raise errors.bad_request("INVALID_REQUEST", "Give each attribute a summaryScore.")
        holds = scores.summary_score.value >= 0.5
        if label := service.attributes.label(attribute):
            labels[label] = holds
        elif attribute in _ACTIONS:
            labels[decisions.ABUSIVE] = holds == _ACTIONS[attribute]
        else:
            raise errors.unknown_attribute(attribute, list(service.attributes.labels))
    if any(labels.get(label) for label in service.ranking.flagging):
        labels.setdefault(decisions.ABUSIVE, True)
    return labels
