"""Offers use cases as routes. Each says who may call it, what it takes and what it answers."""

from collections.abc import Callable
from functools import wraps
from typing import Any, get_type_hints
from urllib.parse import urlencode

import flask_smorest
import msgspec
from flask import Request, Response, jsonify, request
from marshmallow import RAISE, Schema
from webargs.flaskparser import FlaskParser

from events.club.roles import Role
from events.formats import text
from events.formats.lines import bad_json
from service.api.description import listed, with_its_answer
from service.application.use_case import UseCase
from service.auth.visitors import View, after, caller

PREFIX = "/api/v1"
_OPEN_IF_PUBLISHED: dict[str, Any] = {"security": [{"token": []}, {}]}


class _Parser(FlaskParser):
    # A misspelt `expect` or filter must not be ignored.
    DEFAULT_UNKNOWN_BY_LOCATION = FlaskParser.DEFAULT_UNKNOWN_BY_LOCATION | {"query": RAISE}

    def _raw_load_json(self, req: Request) -> Any:
        """Reads JSON whatever the content type says, because `curl -d` calls everything a form."""
        try:
            return msgspec.json.decode(text.decode(req.get_data()) or "{}")
        except (msgspec.DecodeError, RecursionError) as error:
            raise bad_json(error) from None


class Blueprint(flask_smorest.Blueprint):  # type: ignore[misc]
    """A group of routes. Generated clients use its name as a tag, and theirs as operation ids."""

    ARGUMENTS_PARSER = _Parser()

    def __init__(self, name: str, description: str) -> None:
        super().__init__(name, __name__, url_prefix=PREFIX, description=description)

    def offer(
        self,
        route: str,
        use_case: UseCase[..., Any],
        name: str,
        then: UseCase[..., Any] | None = None,
        under: str | None = None,
        **options: Any,
    ) -> None:
        """Adds a route that passes all that it is sent to the use case, and gives its answer.

        With `then`, that reads the answer, of the id that the first returns or else the route's.
        A list goes `under` a key.
        """

        def view(**given: Any) -> Any:
            answer = use_case(caller(), **given)
            if then:
                ids = [answer] if answer else list((request.view_args or {}).values())[:1]
                answer = then(caller(), *ids)
            return {under: answer} if under else answer

        answer = get_type_hints(then or use_case, include_extras=True)["return"]
        view.__annotations__["return"] = listed(under, answer) if under else answer
        view.__name__, view.__doc__ = name, use_case.__doc__
        self.view(route, use_case, **options)(view)

    def view(
        self,
        route: str,
        use_case: UseCase[..., Any],
        query: type[Schema] | None = None,
        headers: type[Schema] | None = None,
        status: int = 200,
        **doc: Any,
    ) -> Callable[[View], View]:
        """Adds a route such as "PUT DELETE /path", whose return type gives its schema.

        It asks whether the caller may before it parses, so a stranger learns nothing from a 422.
        """
        *methods, rule = route.split()
        who = (
            {"x-role": str(use_case.who)} if isinstance(use_case.who, Role) else _OPEN_IF_PUBLISHED
        )
        parts = {"json": use_case.takes, "query": query, "headers": headers}

        def add(view: View) -> View:
            @wraps(view)
            def answering(**given: Any) -> Any:
                answer = view(**given)
                return answer if isinstance(answer, Response | tuple) else _as_json(answer, status)

            parsed = self.doc(**who, **with_its_answer(view, status, doc))(answering)
            for location, schema in parts.items():
                if schema:  # Given a class, webargs would build it again for every request.
                    parsed = self.arguments(schema(), location=location, as_kwargs=True)(parsed)
            admit = after(lambda **ids: use_case.admit(caller(), **ids))
            self.route(rule, methods=methods)(admit(parsed))
            return view

        return add


def _as_json(answer: object, status: int) -> tuple[Response | str, int]:
    return ("", 204) if answer is None else (jsonify(answer), status)


def next_page(**changed: object) -> str:
    """Gives this request's address, with some of its query changed."""
    return f"{request.script_root}{request.path}?{urlencode(request.args.to_dict() | changed)}"
