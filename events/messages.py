"""Sentences for people, kept as a template and its parameters so that they can be translated."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Required, TypedDict

from msgspec import Meta

Json = dict[str, Any]
"""An object whose keys are open, such as an event as it is sent. Each answer has its own type."""


def about(description: str) -> Meta:
    """Describes a field of an answer for the OpenAPI document."""
    return Meta(description=description)


class SentenceJson(TypedDict):
    template: str
    params: Json


class WordedJson(SentenceJson):
    message: str


class FaultJson(TypedDict, total=False):
    """A bad field, line or cell."""

    message: Required[str]
    field: str | None
    line: int
    row: int | None
    column: str | None
    option: str | None
    template: str
    params: Json


@dataclass(frozen=True, slots=True)
class Message:
    template: str
    params: Mapping[str, object]
    on_a_page: "Message | None" = None

    def __str__(self) -> str:
        return self.template.format_map({k: _spell(v) for k, v in self.params.items()})

    def as_json(self) -> SentenceJson:
        return {"template": self.template, "params": {k: _plain(v) for k, v in self.params.items()}}

    def worded(self) -> WordedJson:
        return {"message": str(self), **self.as_json()}


def say(template: str, /, on_a_page: Any = None, **params: object) -> Message:
    """Makes a message. The template is always a literal, and users' text goes in the parameters.

    If it names a flag, a header or a JSON field, `on_a_page` is what a page says with them instead.
    """
    return Message(template, params, on_a_page)


def _spell(value: object) -> str:
    if isinstance(value, list | tuple):
        return ", ".join(map(_spell, value))
    return str(value)


def _plain(value: object) -> object:
    if isinstance(value, Message):
        return value.as_json()
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    return value if isinstance(value, int) else str(value)
