"""Reading what a page's form sent, and passing it to a use case."""

from collections.abc import Iterator, Mapping
from typing import Any
from urllib.parse import parse_qsl

from flask import Blueprint, redirect, request, url_for
from marshmallow import Schema, ValidationError
from werkzeug import Response
from werkzeug.datastructures import MultiDict

from events.refusals import Malformed
from service.application.use_case import R, UseCase
from service.auth.visitors import View, after, caller
from service.importing.files.numbers import Scores

Form = MultiDict[str, str]

_SCORES = Scores((), ".", None)


class Pages(Blueprint):
    """A route that `offers` a use case is only for those who may do what that does."""

    def add_url_rule(self, rule: str, endpoint: str, view: View, **options: Any) -> None:  # type: ignore[override]
        if use_case := options.pop("offers", None):
            view = after(lambda **ids: use_case.admit(caller(), **ids))(view)
        super().add_url_rule(rule, endpoint, view, **options)


def submitted() -> Form:
    """Gives the filled fields. A button named `do` carries several, as a query string."""
    pairs = [*parse_qsl(request.form.get("do", "")), *request.form.items(multi=True)]
    return MultiDict([(name, value.strip()) for name, value in pairs if value.strip()])


def with_prefix(form: Form, prefix: str) -> Form:
    pairs = form.items(multi=True)
    return MultiDict(
        [(name.removeprefix(prefix), v) for name, v in pairs if name.startswith(prefix)]
    )


def words(form: Form, name: str) -> Iterator[str]:
    """Gives words that were ticked one by one, or typed with commas between."""
    return (word.strip() for text in form.getlist(name) for word in text.split(",") if word.strip())


def names_in(form: Form, field: str) -> list[str]:
    """Gives names that were ticked one by one, or typed one on each line."""
    lines = (line.strip() for text in form.getlist(field) for line in text.splitlines())
    return list(filter(None, lines))


def given(form: Form, *names: str) -> dict[str, str]:
    return {name: form[name] for name in names if name in form}


def number(text: str) -> int | float:
    if (value := _SCORES.read_once(text)) is None:
        raise Malformed("{value} is not a score. Write a number, or leave it blank.", value=text)
    return int(value) if value == int(value) else float(value)


def whole(text: str | None) -> int:
    if not (text and text.isascii() and text.isdigit() and len(text) < 10):
        raise Malformed("Give a whole number, such as 3.")
    return int(text)


def load(schema: Schema, data: Mapping[str, Any]) -> dict[str, Any]:
    """Loads by the use case's own schema, so that a page and the API take the same values."""
    try:
        loaded: dict[str, Any] = schema.load(data)
    except ValidationError as error:
        field = next(iter(error.messages_dict))
        raise Malformed("This is missing or not valid. Check it.", field) from None
    return loaded


def perform(use_case: UseCase[..., R], *ids: object, **typed: object) -> R:
    """Runs a use case with values as they were typed."""
    assert use_case.takes
    return use_case(caller(), *ids, **load(use_case.takes(), typed))


def go_to(endpoint: str, **values: Any) -> Response:
    return redirect(url_for(endpoint, **values), 303)
