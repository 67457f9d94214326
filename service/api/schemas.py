"""Fields and schemas that several resources share."""

from typing import Any

from marshmallow import INCLUDE, Schema, fields, post_dump

from events.ledger.notes import encode
from service.application.fields import one_of

A_FILE = {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}}


def list_of(schema: type[Schema], **options: Any) -> fields.List[Any]:
    return fields.List(fields.Nested(schema), required=True, **options)


def number(**options: Any) -> fields.Raw:
    """A Float would turn 19 into 19.0."""
    return fields.Raw(metadata={"type": "number"}, **options)


class OpenSchema(Schema):
    """Keeps the keys that it does not list: each game and each kind of event adds its own."""

    class Meta:
        unknown = INCLUDE

    @post_dump(pass_original=True)
    def _keep_the_rest(self, data: Any, original: Any, **_: Any) -> Any:
        return original | data


class IrregularQuery(Schema):
    irregular = one_of(
        ["accept"], metadata={"description": 'Treat every event as carrying "irregular": true'}
    )


class AppendedSchema(Schema):
    """With a receipt for the last event that was sent."""

    events = fields.Integer(required=True, metadata={"description": "The new count"})
    position = fields.Integer(required=True, attribute="receipt.number")
    leaf_hash = fields.Function(
        lambda stored: encode(stored.receipt.hash), metadata={"type": "string"}
    )


def events_body(first: str) -> dict[str, Any]:
    """The OpenAPI request body: one event, or several."""
    one, any_event = ({"$ref": f"#/components/schemas/{name}"} for name in (first, "Event"))
    several = {"type": "array", "minItems": 1, "items": any_event}
    return {
        "required": True,
        "description": "JSON Lines are taken too, under any content type",
        "content": {"application/json": {"schema": {"anyOf": [one, several]}}},
    }
