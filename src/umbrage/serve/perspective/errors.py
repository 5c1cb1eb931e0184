"""The errors that Perspective's clients branch on."""

from umbrage.serve import limits
from umbrage.serve.web.refusal import Refusal

_TYPE = "type.googleapis.com/google.commentanalyzer.v1alpha1.Error"


def bad_request(error_type: str, message: str, **details: object) -> Refusal:
    return Refusal(400, message, {"@type": _TYPE, "errorType": error_type, **details})


def in_perspective_terms(refusal: Refusal) -> Refusal:
    """For a request whose body could not be read."""
    if refusal.error.code in (413, 422):
        return bad_request("INVALID_REQUEST", refusal.error.message)
    return refusal


def check_text(text: str) -> None:
    if not text.strip():
        raise bad_request("COMMENT_EMPTY", "The comment is empty. Send it as comment.text.")
    if len(text) > limits.PERSPECTIVE_CHARACTERS:
        raise bad_request(
            "COMMENT_TOO_LONG",
            f"The comment has {len(text):,} characters, "
            f"and the limit is {limits.PERSPECTIVE_CHARACTERS:,}.",
        )


def unknown_attribute(name: str, known: list[str]) -> Refusal:
    return bad_request(
        "INVALID_REQUEST", f"This model does not score {name[:100]}. It scores {', '.join(known)}."
    )


def unsupported_language(attribute: str, requested: list[str], detected: list[str]) -> Refusal:
    return bad_request(
        "LANGUAGE_NOT_SUPPORTED_BY_ATTRIBUTE",
        f"Attribute {attribute} does not support request languages: "
        + ",".join(requested or detected),
        languageNotSupportedByAttributeError={
            "detectedLanguages": detected,
            "requestedLanguages": requested,
            "attribute": attribute,
        },
    )
