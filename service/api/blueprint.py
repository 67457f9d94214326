"""flask-smorest's blueprint, with the type annotations that it lacks."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any
from urllib.parse import urlencode

import flask_smorest
import msgspec
from flask import Request, request
from marshmallow import RAISE
from webargs.flaskparser import FlaskParser

from events.club.roles import Role
from events.formats import text
from events.formats.lines import bad_json
from service.application.use_case import UseCase
from service.auth import visitors
from service.auth.visitors import View

PREFIX = "/api/v1"
_OPEN_IF_PUBLISHED: dict[str, Any] = {"security": [{"token": []}, {}]}


class _Parser(FlaskParser):
    # A misspelt `expect` or filter must not be ignored.
    DEFAULT_UNKNOWN_BY_LOCATION = FlaskParser.DEFAULT_UNKNOWN_BY_LOCATION | {"query": RAISE}

    def _raw_load_json(self, req: Request) -> Any:
        """Whatever the content type says: `curl -d` calls everything a form."""
        try:
            return msgspec.json.decode(text.decode(req.get_data()) or "{}")
        except (msgspec.DecodeError, RecursionError) as error:
            raise bad_json(error) from None


class Blueprint(flask_smorest.Blueprint):  # type: ignore[misc]
    ARGUMENTS_PARSER = _Parser()

    def __init__(self, name: str, description: str) -> None:
        super().__init__(name, __name__, url_prefix=PREFIX, description=description)

    if TYPE_CHECKING:

        def route(self, rule: str, **options: Any) -> Callable[[View], View]: ...
        def arguments(self, schema: Any, **options: Any) -> Callable[[View], View]: ...
        def response(
            self, status: int, schema: Any = None, **options: Any
        ) -> Callable[[View], View]: ...
        def alt_response(self, status: int, **options: Any) -> Callable[[View], View]: ...
        def doc(self, **doc: Any) -> Callable[[View], View]: ...

    def query(self, schema: Any) -> Callable[[View], View]:
        # Given a class, webargs would build the schema again for every request.
        return self.arguments(schema(), location="query", as_kwargs=True)

    def offers(self, use_case: UseCase[..., Any], as_kwargs: bool = True) -> Callable[[View], View]:
        """Asks whether the caller may, and then reads the body as the use case takes it.

        Put it straight after `route`, so that a stranger learns nothing from a 422.
        """
        who = use_case.who
        told = {"x-role": str(who)} if isinstance(who, Role) else _OPEN_IF_PUBLISHED

        def offer(view: View) -> View:
            if use_case.takes:
                view = self.arguments(use_case.takes, as_kwargs=as_kwargs)(view)
            return self.doc(**told)(
                visitors.after(lambda **ids: use_case.admit(visitors.caller(), **ids))(view)
            )

        return offer


def next_page(**changed: object) -> str:
    """This request's address, with some of its query changed."""
    return f"{request.script_root}{request.path}?{urlencode(request.args.to_dict() | changed)}"
