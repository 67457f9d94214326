"""Getting in: by an invitation, a token, or a table's QR code."""

from flask import Blueprint, render_template, request, url_for
from werkzeug import Response

from events.match.values import read_name
from events.messages import say
from events.store import clubs, matches
from events.store.errors import NotAllowed, NotFound
from events.store.roles import Role
from service import access, throttle, tokens
from service.context import tablelog
from service.pages.club import describe_club
from service.pages.forms import go_to, submitted
from service.tokens import Holder, Kind

routes = Blueprint("sign_in", __name__)

_A_YEAR = 365 * 24 * 60 * 60


def _signed_in(response: Response, token: str) -> Response:
    """Over a venue's plain HTTP, a browser would drop a cookie that is marked Secure."""
    secure = request.is_secure or request.headers.get("X-Forwarded-Proto") == "https"
    response.set_cookie(access.COOKIE, token, _A_YEAR, secure=secure, httponly=True, samesite="Lax")
    return response


def _spent() -> NotFound:
    return NotFound(say("This link has been used, revoked or has expired. Ask for a new one."))


def _holder_of(token: str, kind: Kind) -> Holder:
    throttle.allow_a_sign_in()
    with tablelog().database.reading() as connection:
        holder = tokens.holder_of(connection, token)
    if holder is None or holder.kind is not kind:
        throttle.note_a_failed_sign_in()
        raise _spent()
    return holder


@routes.get("/join/<token>")
def invitation(token: str) -> str:
    """It changes nothing, because chat apps open a link to preview it."""
    invited = _holder_of(token, Kind.INVITATION)
    with tablelog().database.reading() as connection:
        return render_template(
            "join.html", invited=invited, club=clubs.get(connection, invited.club_id)
        )


@routes.post("/join/<token>")
def join(token: str) -> Response:
    invited, form = _holder_of(token, Kind.INVITATION), submitted()
    with tablelog().clerk.open(invited.recorder) as desk:
        if not (
            own := tokens.accept_invitation(desk.connection, token, read_name(form.get("name", "")))
        ):
            raise _spent()
        if invited.role is Role.ORGANISER:
            describe_club(desk, form)
    return _signed_in(go_to("home.home"), own)


@routes.get("/sign-in")
def token_form() -> str:
    return render_template("sign_in.html")


@routes.post("/sign-in")
def with_token() -> Response:
    """The browser gets a secret of its own, so signing out leaves the token as it was."""
    throttle.allow_a_sign_in()
    holder = access.holder_of(submitted().get("token", ""))
    if holder is None or holder.kind is not Kind.API:
        throttle.note_a_failed_sign_in()
        raise NotAllowed(say("That token is not valid. Check it, or ask for an invitation."))
    with tablelog().database.writing() as connection:
        own = tokens.issue(
            connection, holder.club_id, holder.role, holder.name, Kind.MEMBER, holder.id
        )
    return _signed_in(go_to("home.home"), own)


@routes.post("/sign-out")
def sign_out() -> Response:
    # A table's link is shared by its phones, so one that leaves does not end it.
    if (holder := access.visitor()) and holder.kind is Kind.MEMBER:
        with tablelog().database.writing() as connection:
            tokens.revoke(connection, holder.club_id, holder.id, and_theirs=False)
    response = go_to("home.home")
    response.delete_cookie(access.COOKIE)
    response.headers["Clear-Site-Data"] = '"cache"'
    return response


@routes.post("/matches/<match_id>/link")
@access.needs(Role.SCORER)
def link_table(match_id: str) -> str:
    access.require(Role.SCORER)
    access.own_match(match_id)
    with tablelog().database.writing() as connection:
        name = ", ".join(
            player.label for player in matches.load(connection, match_id, 1).roster.players
        )
        token = tokens.link_table(connection, access.holder(), match_id, name[:100])
    return render_template(
        "link.html", link=url_for(".at_table", token=token, _external=True), kind=Kind.TABLE
    )


@routes.get("/table/<token>")
def at_table(token: str) -> Response:
    holder = _holder_of(token, Kind.TABLE)
    with tablelog().database.reading() as connection:
        match_id = matches.latest_of(connection, tokens.matches_linked(connection, holder.id))
    response = go_to("scoring.score", match_id=match_id)
    return (
        response if access.is_member(holder.club_id, Role.SCORER) else _signed_in(response, token)
    )
