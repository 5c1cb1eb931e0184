"""Perspective's requests and answers. As there, null means "left out" and snake case is taken."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field
from pydantic.alias_generators import to_camel

from umbrage.serve import limits

ScoreType = Literal["PROBABILITY", "SCORE_TYPE_UNSPECIFIED"]
Languages = Annotated[list[str], Field(max_length=100, fail_fast=True)]


class Message(BaseModel):
    model_config = ConfigDict(
        alias_generator=to_camel,
        populate_by_name=True,
        allow_inf_nan=False,
        # An id sent as a number is no reason to leave a comment unscored.
        coerce_numbers_to_str=True,
    )


class TextEntry(Message):
    text: str | None = None
    type: Literal["PLAIN_TEXT", "TEXT_TYPE_UNSPECIFIED"] | None = None


class AttributeParameters(Message):
    score_type: ScoreType | None = None
    score_threshold: float | None = Field(None, description="Lower scores are left out.")


class Score(Message):
    value: float = Field(ge=0, le=1)
    type: ScoreType | None = None


class SpanScore(Message):
    begin: int | None = Field(None, description="Counted in UTF-16 units.")
    end: int | None = None
    score: Score


class AttributeScores(Message):
    summary_score: Score | None = None
    span_scores: list[SpanScore] | None = None


class CommentRequest(Message):
    comment: TextEntry | None = Field(None, examples=[{"text": "What a stupid thing to say."}])
    languages: Languages | str | None = Field(None, description="Believed. Guessed when left out.")
    client_token: str | None = None
    do_not_store: bool | None = None
    session_id: str | None = None
    community_id: str | None = None
    context: dict[str, Any] | None = None

    @property
    def text(self) -> str:
        return (self.comment and self.comment.text) or ""

    @property
    def stated_languages(self) -> list[str]:
        stated = [self.languages] if isinstance(self.languages, str) else self.languages or []
        return [code for language in stated if (code := language.strip())]


class AnalyzeCommentRequest(CommentRequest):
    requested_attributes: dict[str, AttributeParameters | None] | None = Field(
        None, max_length=limits.PERSPECTIVE_ATTRIBUTES, examples=[{"TOXICITY": {}}]
    )
    span_annotations: bool | None = Field(None, description="Score each sentence too.")
    drop_unsupported_attributes: bool | None = None


class AnalyzeCommentResponse(Message):
    attribute_scores: dict[str, AttributeScores]
    languages: list[str]
    detected_languages: list[str]
    client_token: str | None = None


class SuggestCommentScoreRequest(CommentRequest):
    attribute_scores: dict[str, AttributeScores] | None = Field(
        None,
        max_length=limits.PERSPECTIVE_ATTRIBUTES,
        examples=[{"TOXICITY": {"summaryScore": {"value": 1}}}],
    )


class SuggestCommentScoreResponse(Message):
    requested_languages: list[str]
    detected_languages: list[str]
    client_token: str | None = None
