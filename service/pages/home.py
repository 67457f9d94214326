"""The front page, and what belongs to no club."""

import re
from importlib.resources import files
from typing import Any

from flask import current_app, redirect, render_template, request, send_from_directory
from werkzeug import Response

from events.club.roles import Role
from service.application.access import admission, members
from service.application.club import club as clubs
from service.application.club import front, nights
from service.application.leagues import leagues, websites
from service.application.matches import match_queries
from service.auth.visitors import caller
from service.pages.access import members as member_pages
from service.pages.forms import Pages
from service.web import language

routes = Pages("home", __name__)

_A_YEAR = 365 * 24 * 60 * 60
_MATCHES_SHOWN, _MOST_COUNTED = 8, 99
_PARTS = ("current", "past", "matches")


@routes.get("/")
def home() -> str | Response:
    asked = member_pages.request_of_this_browser()
    if asked and (response := member_pages.once_approved(asked)):
        return response
    every = [showing(club.id) | {"club": club} for club in clubs.every(caller())]
    own = next((one for one in every if caller().has_role_in(one["club"].id)), None)
    others = [one for one in every if one is not own and any(map(one.get, _PARTS))]
    table = admission.current_match(caller())
    return render_template("home.html", own=own, others=others, table=table, asked=asked)


def showing(club_id: str) -> dict[str, Any]:
    current, past = front.competitions(caller(), club_id)
    is_own, organises = (
        caller().has_role_in(club_id, role) for role in (Role.VIEWER, Role.ORGANISER)
    )
    return {
        "current": current,
        "past": past,
        "archived": leagues.listing(caller(), club_id, archived=True),
        "matches": match_queries.listing(caller(), _MATCHES_SHOWN, club_id, as_played=True),
        "member": front.for_a_member(caller(), current) if is_own else None,
        "here": nights.who_is_here(caller()) if is_own else (),
        "disputed": match_queries.listing(caller(), _MOST_COUNTED, needs_referee=True)
        if caller().has_role_in(club_id, Role.REFEREE)
        else (),
        "unapproved": match_queries.to_approve(caller())
        if caller().has_role_in(club_id, Role.SCORER)
        else (),
        "requests": members.requests(caller()) if organises else (),
        "stale_sites": websites.failing(caller()) if organises else (),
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
    # A service worker only serves pages at or below its own address.
    return current_app.send_static_file("offline.js")
