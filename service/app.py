"""The Flask application."""

from flask import Flask, abort, request

from events.match import limits
from service import access, language
from service.api import register_api
from service.context import EXTENSION, tablelog
from service.pages import register_pages
from service.wiring import Tablelog


def create_app(wired: Tablelog) -> Flask:
    app = Flask(__name__, static_folder="pages/static", template_folder="pages/templates")
    app.extensions[EXTENSION] = wired
    # A little more, so that the reader sees a body that is too long and states the limit.
    app.config["MAX_CONTENT_LENGTH"] = limits.FILE_BYTES + 4096
    app.add_url_rule("/healthz", view_func=healthz)
    app.before_request(_refuse_nul)
    app.before_request(access.refuse_forgery)
    language.register(app)
    register_api(app)
    register_pages(app)
    return app


def _refuse_nul() -> None:
    """No id holds one, and PostgreSQL's driver raises on being asked."""
    if "\0" in request.path:
        abort(404)


def healthz() -> dict[str, str]:
    with tablelog().database.reading() as connection:
        connection.exec_driver_sql("SELECT 1")
    return {"status": "ok"}
