"""The kinds of field that use cases take."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any

from marshmallow import fields
from marshmallow.validate import Length, OneOf, Range

from events.match.values import Name, Text, read_name
from events.refusals import Malformed

_LARGEST = 2**31 - 1
LAST_POSITION = 2**53 - 1
"""Beyond this, a JSON reader in another language would round a position in the log."""


class _Whole(fields.Integer):
    """marshmallow would take 1.5 for 1."""

    def _format_num(self, value: Any) -> int:
        if isinstance(value, float) and not value.is_integer():
            raise ValueError(value)
        return super()._format_num(value)


def whole(least: int = 0, most: int = _LARGEST, about: str = "", **options: Any) -> fields.Integer:
    """Makes a bounded field, because a larger number overflows in the database's driver."""
    return _Whole(
        validate=Range(least, most, error="Give a whole number from {min:,} to {max:,}."),
        metadata={"description": about},
        **options,
    )


def day(about: str = "", **options: Any) -> fields.Date:
    errors: dict[str, Any] = {"invalid": "Give a day, such as 2026-03-05."}
    return fields.Date(error_messages=errors, metadata={"description": about}, **options)


def switch(about: str, **options: Any) -> fields.Boolean:
    return fields.Boolean(metadata={"description": about}, **options)


def one_of(words: Iterable[str], **options: Any) -> fields.String:
    return fields.String(validate=OneOf(list(map(str, words))), **options)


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
    def __init__(self, about: str = "", **options: Any) -> None:
        super().__init__(read_name, Name.schema | {"description": about}, **options)


def reason_field(about: str = "", **options: Any) -> ReadBy:
    schema = Text.schema | {"description": about, "minLength": 1}
    return ReadBy(Text.read, schema, validate=Length(min=1), **options)


def public_reason_field() -> fields.Boolean:
    return switch("Whether others than officials may read the reason. By default, not")
