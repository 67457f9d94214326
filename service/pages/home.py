"""The front page, and what belongs to no club."""

import re
from importlib.resources import files
from typing import Any

from flask import Blueprint, current_app, redirect, render_template, request, send_from_directory
from sqlalchemy import Connection
from werkzeug import Response

from events.league.book import Book
from events.store import books, clubs, leagues, matches
from events.store.clubs import Club
from projections import match_list
from projections.match_list import MatchFilter
from service import access, language, tokens
from service.context import tablelog

routes = Blueprint("home", __name__)

_A_YEAR = 365 * 24 * 60 * 60
_MATCHES_SHOWN = 8


@routes.get("/")
def home() -> str:
    visitor = access.visitor()
    own_id = visitor.club_id if visitor and access.is_member(visitor.club_id) else None
    with tablelog().database.reading() as connection:
        every = [_showing(connection, club, club.id == own_id) for club in clubs.every(connection)]
        table = visitor and matches.latest_of(
            connection, tokens.matches_linked(connection, visitor.id)
        )
    own = next((club for club in every if club["club"].id == own_id), None)
    others = [club for club in every if club is not own and (club["leagues"] or club["matches"])]
    return render_template("home.html", own=own, others=others, table=table)


def _showing(connection: Connection, club: Club, is_own: bool) -> dict[str, Any]:
    published = leagues.published_by(connection, club.id)
    book = books.read(connection, club.id) if is_own or published else Book()
    wanted = MatchFilter(published=None if is_own else True)
    return {
        "club": club,
        "leagues": [one for id, one in book.leagues.items() if is_own or id in published],
        "tournaments": book.tournaments,
        "matches": match_list.page(connection, club.id, wanted, _MATCHES_SHOWN),
    }


@routes.get("/language/<any(en, ko):code>")
def choose_language(code: str) -> Response:
    back = request.args.get("back", "/")
    response = redirect(back if re.fullmatch(r"/(?![/\\])[!-~]*", back) else "/", 303)
    response.set_cookie(language.COOKIE, code, max_age=_A_YEAR, samesite="Lax")
    return response


@routes.get("/reference")
def reference() -> str:
    return render_template("reference.html")


@routes.get("/reference/<any('swagger-ui.css', 'swagger-ui-bundle.js'):name>")
def reference_file(name: str) -> Response:
    return send_from_directory(str(files("flask_swagger_ui") / "dist"), name)


@routes.get("/offline.js")
def service_worker() -> Response:
    """A service worker only serves pages at or below its own address."""
    return current_app.send_static_file("offline.js")
