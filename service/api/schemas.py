"""Fields and schemas that several resources share."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any

from marshmallow import INCLUDE, Schema, fields, post_dump
from marshmallow.validate import OneOf, Range

from events.ledger.notes import encode
from events.match.errors import Malformed
from events.match.values import Name, read_name

_LARGEST = 2**31 - 1


def whole(least: int = 0, most: int = _LARGEST, about: str = "", **options: Any) -> fields.Integer:
    """Bounded, because a larger number overflows in the database's driver."""
    return fields.Integer(
        validate=Range(least, most, error="Give a whole number from {min:,} to {max:,}."),
        metadata={"description": about},
        **options,
    )


def day(about: str = "", **options: Any) -> fields.Date:
    errors: dict[str, Any] = {"invalid": "Give a day, such as 2026-03-05."}
    return fields.Date(error_messages=errors, metadata={"description": about}, **options)


def one_of(words: Iterable[str], **options: Any) -> fields.String:
    return fields.String(validate=OneOf(list(map(str, words))), **options)


def list_of(schema: type[Schema], **options: Any) -> fields.List[Any]:
    return fields.List(fields.Nested(schema), required=True, **options)


def number(**options: Any) -> fields.Raw:
    """A Float would turn 19 into 19.0."""
    return fields.Raw(metadata={"type": "number"}, **options)


class ReadBy(fields.Raw):
    """A value that is read by the same function as in a log or on the command line."""

    def __init__(
        self, read: Callable[[Any], Any], schema: Mapping[str, Any], **options: Any
    ) -> None:
        super().__init__(metadata={**schema, **options.pop("metadata", {})}, **options)
        self._read = read

    def _deserialize(
        self, value: Any, attr: str | None, data: Mapping[str, Any] | None, **kwargs: Any
    ) -> Any:
        try:
            return self._read(value)
        except Malformed as error:
            raise type(error)(error.cause, attr) from None


class NameField(ReadBy):
    def __init__(self, **options: Any) -> None:
        super().__init__(read_name, Name.schema, **options)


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
        "content": {
            "application/json": {"schema": {"anyOf": [one, several]}},
            "application/jsonl": {"schema": {"type": "string"}},
        },
    }
