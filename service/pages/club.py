"""The club's settings, and who can get in."""

from zoneinfo import available_timezones

from flask import Blueprint, render_template, url_for
from werkzeug import Response

from events.match.values import read_name
from events.store import books, clubs, leagues
from events.store.books import OpenBook
from events.store.roles import Role
from service import access, tokens
from service.api.tokens import NewTokenSchema
from service.context import tablelog
from service.pages.forms import Form, go_to, load, submitted
from service.tokens import Kind

routes = Blueprint("club_pages", __name__)


@routes.app_template_global()
def time_zones() -> list[str]:
    return sorted(zone for zone in available_timezones() if "/" in zone or zone == "UTC")


def describe_club(desk: OpenBook, form: Form) -> None:
    if "club" in form:
        clubs.rename(desk.connection, desk.club_id, read_name(form["club"]))
    if "time_zone" in form:
        leagues.set_time_zone(desk, form["time_zone"])


@routes.get("/club")
@access.needs(Role.VIEWER)
def club() -> str:
    club_id = access.holder().club_id
    with tablelog().database.reading() as connection:
        return render_template(
            "club.html",
            club=clubs.get(connection, club_id),
            zone=books.read(connection, club_id).zone.key,
            holders=tokens.in_use(connection, club_id),
        )


@routes.post("/club")
@access.needs(Role.ORGANISER)
def change() -> Response:
    with tablelog().clerk.open(access.holder().recorder) as desk:
        describe_club(desk, submitted())
    return go_to(".club")


@routes.post("/club/invitations")
@access.needs(Role.ORGANISER)
def invite() -> str:
    form = submitted()
    asked = load(NewTokenSchema(), {"role": form.get("role"), "name": form.get("name")})
    return _let_in(
        Kind.API if "api" in form else Kind.INVITATION, Role(asked["role"]), asked["name"]
    )


@routes.post("/club/devices")
@access.needs(Role.VIEWER)
def another_device() -> str:
    return _let_in(Kind.INVITATION, access.holder().role, access.holder().name, own=True)


def _let_in(kind: Kind, role: Role, name: str, own: bool = False) -> str:
    maker = access.holder()
    with tablelog().database.writing() as connection:
        parent_id = maker.id if own or kind is Kind.API else None
        token = tokens.issue(connection, maker.club_id, role, name, kind, parent_id)
    link = token if kind is Kind.API else url_for("sign_in.invitation", token=token, _external=True)
    return render_template("link.html", link=link, kind=kind)


@routes.post("/club/tokens/<token_id>/revoke")
@access.needs(Role.ORGANISER)
def revoke(token_id: str) -> Response:
    with tablelog().database.writing() as connection:
        tokens.revoke(connection, access.holder().club_id, token_id)
    return go_to(".club")
