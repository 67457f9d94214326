"""The REST API, under /api/v1."""

from functools import cached_property
from importlib.metadata import version
from typing import Any

from flask import Flask, Response, jsonify, request
from flask_smorest import Api

from service.api import (
    audit,
    club,
    evidence,
    imports,
    leagues,
    ledger,
    matches,
    players,
    standings,
    tables,
    tournaments,
)
from service.api.blueprint import PREFIX, Blueprint
from service.api.description import completed
from service.web import problems
from service.web.bodies import as_plain

_SUBJECTS = (
    matches,
    evidence,
    tables,
    leagues,
    standings,
    tournaments,
    ledger,
    audit,
    imports,
    players,
    club,
)


class _Api(Api):  # type: ignore[misc]
    ERROR_SCHEMA = problems.ProblemSchema
    DEFAULT_RESPONSE_CONTENT_TYPE = "application/json"

    def _register_error_handlers(self) -> None:
        problems.register(self._app)

    @cached_property
    def _document(self) -> dict[str, Any]:
        return completed(self.spec.to_dict(), self._app)

    def _openapi_json(self) -> Response:
        return jsonify(self._document)

    def _register_responses(self) -> None:
        for status, response in problems.openapi_responses().items():
            self.spec.components.response(status, response, lazy=True)


def register_api(app: Flask) -> None:
    app.config.update(
        API_TITLE="Tablelog",
        API_VERSION=version("tablelog"),
        OPENAPI_VERSION="3.1.0",
        OPENAPI_URL_PREFIX=PREFIX,
        API_SPEC_OPTIONS={"security": [{"token": []}]},
    )
    app.json.default = as_plain  # type: ignore[attr-defined]
    app.json.sort_keys = False  # type: ignore[attr-defined]
    app.json.ensure_ascii = False  # type: ignore[attr-defined]
    app.after_request(_open_to_other_sites)
    api = _Api(app)
    api.spec.components.security_scheme("token", {"type": "http", "scheme": "bearer"})
    for routes in (one for subject in _SUBJECTS for one in vars(subject).values()):
        if isinstance(routes, Blueprint):
            api.register_blueprint(routes)


def _open_to_other_sites(response: Response) -> Response:
    # A browser shares such an answer only if it sent no cookie, so it holds what is published.
    reads = request.method in ("GET", "HEAD", "OPTIONS") and request.path.startswith(PREFIX)
    if reads and "Authorization" not in request.headers:
        response.access_control_allow_origin = "*"
        if request.method == "OPTIONS":
            response.headers["Access-Control-Allow-Headers"] = "Last-Event-ID"
    return response
