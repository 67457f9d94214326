"""The Flask application."""

from flask import Flask, abort, render_template, request

from events.match import limits
from events.store import clubs
from projections import match_list
from service.api import register_api
from service.context import EXTENSION, tablelog
from service.wiring import Tablelog


def create_app(wired: Tablelog) -> Flask:
    app = Flask(__name__, static_folder=None)
    app.extensions[EXTENSION] = wired
    # One byte more, so that the reader sees a body that is too long and states the limit.
    app.config["MAX_CONTENT_LENGTH"] = limits.FILE_BYTES + 1
    app.add_url_rule("/", view_func=home)
    app.add_url_rule("/healthz", view_func=healthz)
    app.before_request(_refuse_nul)
    register_api(app)
    return app


def _refuse_nul() -> None:
    """No id holds one, and PostgreSQL's driver raises on being asked."""
    if "\0" in request.path:
        abort(404)


def home() -> str:
    with tablelog().database.reading() as connection:
        demo = clubs.first(connection, demo=True)
        published = match_list.MatchFilter(published=True)
        matches = match_list.page(connection, demo.id, published, 50) if demo else []
    return render_template("home.html", demo=demo, matches=matches)


def healthz() -> dict[str, str]:
    with tablelog().database.reading() as connection:
        connection.exec_driver_sql("SELECT 1")
    return {"status": "ok"}
