"""The language that a comment is taken to be in."""

from umbrage.detect.language import guess_language
from umbrage.results import Verdict
from umbrage.serve.perspective.messages import CommentRequest
from umbrage.serve.service import Service


def believed_language(request: CommentRequest, service: Service) -> str | None:
    """One of those stated, and one that the model knows if there is such."""
    known = service.detector.model.manifest.languages
    stated = [code.replace("_", "-").split("-")[0].lower() for code in request.stated_languages]
    return next((code for code in stated if code in known), stated[0] if stated else None)


def guessed_language(text: str, verdict: Verdict, service: Service) -> str:
    known = service.detector.model.manifest.languages
    if len(known) == 1 and verdict.status == "ok":
        return known[0]
    return guess_language(text)[0]
