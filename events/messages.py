"""Sentences for people, kept as a template and its parameters so that they can be translated."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

Json = dict[str, Any]


@dataclass(frozen=True, slots=True)
class Message:
    template: str
    params: Mapping[str, object]

    def __str__(self) -> str:
        return self.template.format_map({k: _spell(v) for k, v in self.params.items()})

    def as_json(self) -> dict[str, Any]:
        return {"template": self.template, "params": {k: _plain(v) for k, v in self.params.items()}}


def say(template: str, /, **params: object) -> Message:
    """The template is always a literal: users' text goes in the parameters, never in it."""
    return Message(template, params)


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
