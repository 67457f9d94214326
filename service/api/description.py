"""Completes the OpenAPI document with what flask-smorest leaves out."""

import re
from typing import Any

from flask import Flask

from events.formats.schemas import event_schemas
from service.api import shapes

_PROBLEM_LISTS = {"findings": shapes.BrokenRule, "errors": shapes.Fault}


def completed(document: dict[str, Any], app: Flask) -> dict[str, Any]:
    schemas = document["components"]["schemas"]
    for name, item in _PROBLEM_LISTS.items():
        schemas["Problem"]["properties"][name]["items"] = shapes.schema_of(item)
    for named in (event_schemas("#/components/schemas/"), shapes.components()):
        schemas |= named
    for rule in app.url_map.iter_rules():
        path = document["paths"].get(re.sub(r"<(?:[^>]*:)?(\w+)>", r"{\1}", rule.rule), {})
        own = [method for method in map(str.lower, rule.methods or ()) if method in path]
        for method in own:
            undoes = "undo_" if method == "delete" and len(own) > 1 else ""
            name = rule.endpoint.rpartition(".")[2].replace("-", "_")
            path[method]["operationId"] = undoes + name
    return document
