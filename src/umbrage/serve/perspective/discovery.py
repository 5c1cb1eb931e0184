"""The document from which Google's client libraries build themselves."""

from typing import Any

from pydantic.json_schema import models_json_schema

from umbrage.serve.perspective import messages

VERSION = "v1alpha1"
_KEPT_KEYS = ("type", "$ref", "enum", "description")
_METHODS = {
    "analyze": (messages.AnalyzeCommentRequest, messages.AnalyzeCommentResponse),
    "suggestscore": (messages.SuggestCommentScoreRequest, messages.SuggestCommentScoreResponse),
}


def discovery_document(root_url: str) -> dict[str, Any]:
    models: list[Any] = [model for pair in _METHODS.values() for model in pair]
    _, schemas = models_json_schema(
        [(model, "validation") for model in models], ref_template="{model}"
    )
    methods = {
        name: {
            "id": f"commentanalyzer.comments.{name}",
            "path": f"{VERSION}/comments:{name}",
            "httpMethod": "POST",
            "parameters": {},
            "parameterOrder": [],
            "request": {"$ref": request.__name__},
            "response": {"$ref": response.__name__},
        }
        for name, (request, response) in _METHODS.items()
    }
    return {
        "kind": "discovery#restDescription",
        "discoveryVersion": "v1",
        "id": f"commentanalyzer:{VERSION}",
        "name": "commentanalyzer",
        "version": VERSION,
        "title": "Umbrage, in place of the Perspective API",
        "protocol": "rest",
        "rootUrl": root_url,
        "baseUrl": root_url,
        "servicePath": "",
        "batchPath": "batch",
        "parameters": {
            "key": {"type": "string", "location": "query"},
            "alt": {"type": "string", "location": "query", "default": "json", "enum": ["json"]},
        },
        "schemas": {
            name: {"id": name, **_simplified(schema)} for name, schema in schemas["$defs"].items()
        },
        "resources": {"comments": {"methods": methods}},
    }


def _simplified(schema: dict[str, Any]) -> dict[str, Any]:
    """Discovery's dialect of JSON Schema has one type for each field."""
    schema = {**schema, **schema.get("anyOf", [{}])[0]}
    simple = {key: value for key, value in schema.items() if key in _KEPT_KEYS}
    for key in ("items", "additionalProperties"):
        if key in schema:
            simple[key] = {"type": "any"} if schema[key] is True else _simplified(schema[key])
    if "properties" in schema:
        simple["properties"] = {
            name: _simplified(field) for name, field in schema["properties"].items()
        }
    return simple
