"""Describes answers by their types, and completes the OpenAPI document."""

import re
from collections.abc import Callable
from copy import deepcopy
from functools import cache
from http import HTTPStatus
from types import NoneType, UnionType
from typing import Any, TypedDict, Union, get_args, get_origin, get_type_hints

import msgspec
from flask import Flask, Response

from events.formats.reports import FindingJson
from events.formats.schemas import event_schemas
from events.messages import FaultJson, Json

A_FILE = {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}}
FILE_BODY = {"required": True, "content": A_FILE}

_PREFIX = "#/components/schemas/"
_used: list[Any] = []


def schema_of(kind: Any) -> Json:
    _used.append(kind)
    [schema], _ = msgspec.json.schema_components([kind], ref_template=_PREFIX + "{name}")
    return schema


@cache
def listed(key: str, kind: Any) -> Any:
    """Makes the type of an answer that holds one list under this key."""
    name = get_args(kind)[0].__name__.removesuffix("Json")
    return TypedDict(f"{name}ListJson", {key: kind})  # type: ignore[operator]


def content(*media_types: str, schema: Any = None) -> dict[int, Json]:
    """Describes a route's answer where its view gives a whole Response."""
    each = {kind: {"schema": schema or {"type": "string"}} for kind in media_types}
    return {200: {"description": "OK", "content": each}}


def events_body(first: str) -> Json:
    """Describes a request that holds one event, or several."""
    one, any_event = ({"$ref": _PREFIX + name} for name in (first, "Event"))
    several = {"type": "array", "minItems": 1, "items": any_event}
    return {
        "required": True,
        "description": "JSON Lines are taken too, under any content type",
        "content": {"application/json": {"schema": {"anyOf": [one, several]}}},
    }


def with_its_answer(view: Callable[..., Any], status: int, doc: Json) -> Json:
    """Adds what a view returns to the rest of its description. `again` describes a 200 too."""
    kind = get_type_hints(view, include_extras=True)["return"]
    while get_origin(kind) in (tuple, Union, UnionType):
        kind = get_args(kind)[0]
    responses = deepcopy(doc.pop("responses", {}))
    if kind is NoneType:
        responses[204] = {"description": "No Content"}
    elif kind is not Response:
        told = responses.setdefault(status, {"description": HTTPStatus(status).phrase})
        told["content"] = {"application/json": {"schema": schema_of(kind)}} | told.get(
            "content", {}
        )
        if again := doc.pop("again", None):
            responses[200] = told | {"description": again}
    return doc | {"responses": responses}


def completed(document: Json, app: Flask) -> Json:
    schemas = document["components"]["schemas"]
    for name, item in {"findings": FindingJson, "errors": FaultJson}.items():
        schemas["Problem"]["properties"][name]["items"] = schema_of(item)
    answers = msgspec.json.schema_components(_used, ref_template=_PREFIX + "{name}")[1]
    schemas |= event_schemas(_PREFIX) | answers
    for rule in app.url_map.iter_rules():
        path = document["paths"].get(re.sub(r"<(?:[^>]*:)?(\w+)>", r"{\1}", rule.rule), {})
        own = [method for method in map(str.lower, rule.methods or ()) if method in path]
        for method in own:
            undoes = "undo_" if method == "delete" and len(own) > 1 else ""
            path[method]["operationId"] = undoes + rule.endpoint.rpartition(".")[2].replace(
                "-", "_"
            )

    def plainly(name: re.Match[str]) -> str:
        return name[1] + "Answer" * (name[1] in schemas)

    # A type's name ends in Json, which a client's names can do without.
    renamed: Json = app.json.loads(re.sub(r"\b([A-Z]\w+)Json\b", plainly, app.json.dumps(document)))
    return renamed
