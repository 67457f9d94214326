"""Fields and schemas that several resources share."""

from collections.abc import Iterable, Mapping
from typing import Any

from marshmallow import INCLUDE, Schema, fields, post_dump
from marshmallow.validate import OneOf, Range

from events.match.errors import Malformed
from events.match.values import read_name

_LARGEST = 2**31 - 1


def whole(least: int = 0, most: int = _LARGEST, about: str = "", **options: Any) -> fields.Integer:
    """Bounded, because a larger number overflows in the database's driver."""
    return fields.Integer(validate=Range(least, most), metadata={"description": about}, **options)


def one_of(words: Iterable[str], **options: Any) -> fields.String:
    return fields.String(validate=OneOf(list(map(str, words))), **options)


class NameField(fields.String):
    """A name, by the same limits and in the same normal form as in a match log."""

    def _deserialize(
        self, value: Any, attr: str | None, data: Mapping[str, Any] | None, **kwargs: Any
    ) -> str:
        try:
            return read_name(value)
        except Malformed as error:
            raise type(error)(error.cause, attr) from None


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
