"""The REST API, under /api/v1."""

from importlib.metadata import version

from flask import Flask
from flask_smorest import Api

from events.formats.schemas import event_schemas
from service.api import (
    catalogue,
    club,
    confirmations,
    editing,
    feed,
    imports,
    leagues,
    ledger,
    match_events,
    match_reports,
    matches,
    players,
    standings,
    tokens,
    tournaments,
)
from service.api.blueprint import PREFIX
from service.http import problems

_RESOURCES = (
    matches,
    match_events,
    match_reports,
    editing,
    feed,
    confirmations,
    leagues,
    standings,
    tournaments,
    ledger,
    imports,
    players,
    catalogue,
    club,
    tokens,
)


class _Api(Api):  # type: ignore[misc]
    ERROR_SCHEMA = problems.ProblemSchema
    DEFAULT_RESPONSE_CONTENT_TYPE = "application/json"

    def _register_error_handlers(self) -> None:
        problems.register(self._app)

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
    app.json.sort_keys = False  # type: ignore[attr-defined]
    app.json.ensure_ascii = False  # type: ignore[attr-defined]
    api = _Api(app)
    api.spec.components.security_scheme("token", {"type": "http", "scheme": "bearer"})
    # Not through `components.schema`, which takes `additionalProperties: false` for a reference.
    api.spec.components.schemas.update(event_schemas("#/components/schemas/"))
    for resource in _RESOURCES:
        api.register_blueprint(resource.routes)
