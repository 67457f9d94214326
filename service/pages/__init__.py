"""The web pages. They are rendered here, by the same commands and replay as the API."""

from flask import Flask, Response, request

from events.games.speedy_pickers.cards import Power
from events.games.speedy_pickers.tiles import Category
from events.store.roles import Role
from events.store.stamps import new_id
from service import access, language
from service.forgery import csrf_token
from service.pages import (
    catalogue,
    club,
    disputes,
    drawing,
    home,
    imports,
    league_settings,
    leagues,
    minutes,
    narration,
    players,
    replay,
    scoring,
    sign_in,
    tournament_forms,
    tournaments,
)

_PAGES = (
    home,
    sign_in,
    club,
    players,
    catalogue,
    replay,
    scoring,
    disputes,
    leagues,
    league_settings,
    imports,
    tournaments,
    tournament_forms,
)

_POLICY = (
    "default-src 'self'; img-src 'self' data:; media-src blob:; object-src 'none'; "
    "base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
)


def register_pages(app: Flask) -> None:
    for page in _PAGES:
        app.register_blueprint(page.routes)
    app.after_request(_secure)
    app.jinja_env.trim_blocks = app.jinja_env.lstrip_blocks = True
    app.jinja_env.filters.update(t=language.translate, word=language.word, told=narration.told)
    app.jinja_env.filters.update(decided=minutes.decided, options=_as_option)
    app.jinja_env.globals.update(
        access=access,
        csrf_token=csrf_token,
        Role=Role,
        Category=Category,
        Power=Power,
        new_id=new_id,
        language=language,
        drawing=drawing,
    )


def _as_option(row: dict[str, str], value: str, label: str) -> tuple[str, str]:
    return row[value], row[label]


def _secure(response: Response) -> Response:
    response.headers["Content-Security-Policy"] = _POLICY
    response.headers["X-Content-Type-Options"] = "nosniff"
    response.headers["Referrer-Policy"] = "same-origin"
    if request.endpoint != "static":
        response.headers.setdefault("Cache-Control", "private, no-cache")
    return response
