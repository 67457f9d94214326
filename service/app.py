"""The Flask application."""

import mimetypes
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from flask import Flask, abort, request
from flask.templating import Environment
from werkzeug.middleware.proxy_fix import ProxyFix

from events import effort
from service.api import register_api
from service.auth import csrf, throttle
from service.auth.visitors import forget_the_stranger
from service.context import EXTENSION
from service.live import hub
from service.pages import register_pages
from service.pages.leagues.site_keeper import SiteKeeper
from service.server import health, logs, metrics
from service.web import language, strangers
from service.web.bodies import LARGEST_BODY, WholeRequest
from service.wiring import Tablelog

# Python takes these from the Windows registry, where another program may have set them wrongly.
_MEDIA_TYPES = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}
_OF_ANY_DICT = frozenset(dir(dict))


class _Templates(Environment):
    def getattr(self, obj: Any, attribute: str) -> Any:
        # Jinja tries an attribute first. On a table's rows, those failures add up.
        effort.pause()
        if type(obj) is dict and attribute in obj and attribute not in _OF_ANY_DICT:
            return obj[attribute]
        return super().getattr(obj, attribute)


def create_app(wired: Tablelog) -> Flask:
    for suffix, media_type in _MEDIA_TYPES.items():
        mimetypes.add_type(media_type, suffix)
    app = Flask("service", static_folder="pages/static")
    app.request_class, app.jinja_environment = WholeRequest, _Templates
    app.extensions[EXTENSION] = wired
    app.teardown_request(forget_the_stranger)
    app.config["MAX_CONTENT_LENGTH"] = LARGEST_BODY
    if hops := wired.settings.proxies:
        app.wsgi_app = ProxyFix(app.wsgi_app, x_for=hops, x_proto=hops, x_host=hops)  # type: ignore[method-assign]
    logs.register(app)
    health.register(app)
    metrics.register(app)
    throttle.register(app, wired.settings.rate_limit)
    strangers.register(app, has_limits=wired.settings.rate_limit > 0)
    app.before_request(_refuse_nul)
    app.before_request(csrf.refuse_forgery)
    language.register(app)
    hub.register(app, wired)
    register_api(app)
    register_pages(app)
    return app


@contextmanager
def serving(wired: Tablelog) -> Iterator[Flask]:
    """Makes the application, and keeps the leagues' websites up to date while it is served."""
    with SiteKeeper(app := create_app(wired), wired).running():
        yield app


def _refuse_nul() -> None:
    """Refuses a path with a NUL, which no id holds, and on which PostgreSQL's driver raises."""
    if "\0" in request.path:
        abort(404)
