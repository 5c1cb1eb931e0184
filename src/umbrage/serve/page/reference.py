"""The OpenAPI document, arranged for reading."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

Schema = dict[str, Any]


@dataclass(frozen=True)
class Field:
    name: str
    type: str
    required: bool
    description: str
    depth: int = 0


@dataclass(frozen=True)
class Operation:
    method: str
    path: str
    summary: str
    description: str
    parameters: list[Field]
    body: list[Field]
    answer: list[Field]
    example: str | None
    """A body to send, "" if it needs none, or None if the page does not offer to send it."""


def operations_by_tag(specification: Schema) -> dict[str, list[Operation]]:
    tags: dict[str, list[Operation]] = {}
    schemas = specification["components"]["schemas"]
    for path, methods in specification["paths"].items():
        for method, details in methods.items():
            operation = _operation(method.upper(), path, details, schemas)
            tags.setdefault(details["tags"][0], []).append(operation)
    return tags


def _operation(method: str, path: str, details: Schema, schemas: Schema) -> Operation:
    body = _object_within(_json_schema(details.get("requestBody", {})), schemas)
    success = next(answer for code, answer in details["responses"].items() if code < "3")
    return Operation(
        method,
        path,
        details["summary"].capitalize(),
        details.get("description", ""),
        [
            Field(
                each["name"], _type(each["schema"]), each["required"], each.get("description", "")
            )
            for each in details.get("parameters", ())
        ],
        list(_fields(body, schemas)),
        list(_fields(_json_schema(success), schemas)),
        json.dumps(_example(body), indent=2) if body else "" if method == "GET" else None,
    )


def _json_schema(message: Schema) -> Schema:
    schema: Schema = message.get("content", {}).get("application/json", {}).get("schema", {})
    return schema


def _object_within(schema: Schema, schemas: Schema) -> Schema:
    """Looks through references, choices, lists and maps."""
    if "properties" in schema:
        return schema
    if "$ref" in schema:
        return _object_within(schemas[schema["$ref"].rpartition("/")[2]], schemas)
    inner = schema.get("anyOf", [schema.get("items") or schema.get("additionalProperties")])[0]
    return _object_within(inner, schemas) if isinstance(inner, dict) else {}


def _fields(schema: Schema, schemas: Schema, depth: int = 0) -> Iterator[Field]:
    found = _object_within(schema, schemas)
    for name, field in found.get("properties", {}).items():
        required = name in found.get("required", ())
        yield Field(name, _type(field), required, field.get("description", ""), depth)
        yield from _fields(field, schemas, depth + 1)


def _type(schema: Schema) -> str:
    if "anyOf" in schema:
        return " | ".join(_type(each) for each in schema["anyOf"] if each.get("type") != "null")
    if "enum" in schema:
        return " | ".join(map(json.dumps, schema["enum"]))
    if "items" in schema:
        return f"list of {_type(schema['items'])}"
    if isinstance(values := schema.get("additionalProperties"), dict):
        return f"map to {_type(values)}"
    return str(schema.get("type", "object"))


def _example(schema: Schema) -> object:
    if "examples" in schema:
        return schema["examples"][0]
    fields = schema["properties"].items()
    return {name: field["examples"][0] for name, field in fields if "examples" in field}
