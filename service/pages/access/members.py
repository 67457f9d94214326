"""The club's one QR code, "this is me", and the organiser's approval."""

from operator import itemgetter

from flask import render_template, request, url_for
from werkzeug import Response

from service.application.access import admission, members
from service.application.club import club as clubs
from service.application.club import players
from service.auth import throttle
from service.auth.tokens import Holder, TokenKind
from service.auth.visitors import caller
from service.importing.files.lookalikes import lookalikes
from service.pages.access.sign_in import out_of_the_app, signed_in
from service.pages.forms import Pages, given, go_to, perform, submitted

routes = Pages("member_pages", __name__)

_ASKED = "tablelog-asked"
"""A cookie of its own, so that a phone which waits can still use a table's link."""


def request_of_this_browser() -> Holder | None:
    """Finds a request that waits, or that was approved and has not signed this browser in yet."""
    secret, own = request.cookies.get(_ASKED), caller().visitor
    asked = members.asked(caller(), secret) if secret else None
    is_used = asked and asked.kind is TokenKind.BROWSER and own and own.kind is TokenKind.BROWSER
    return None if is_used else asked


def once_approved(asked: Holder) -> Response | None:
    if asked.kind is not TokenKind.BROWSER:
        return None
    response = signed_in(go_to("home.home"), request.cookies[_ASKED])
    response.delete_cookie(_ASKED)
    return response


@routes.get("/clubs/<club_id>/me")
def this_is_me(club_id: str) -> str | Response:
    # A tournament's code leads here too, and on to its page for those who may read that.
    asked, tournament = request_of_this_browser(), request.args.get("tournament")
    if asked and (response := once_approved(asked)):
        return response
    if tournament and caller().may_read_league(tournament):
        return go_to(
            "tournament_pages.tournament", league_id=tournament, _anchor=caller().player_id
        )
    if caller().player_id and caller().club_id == club_id:
        return go_to("home.home")
    if any(one.demo and one.id == club_id for one in clubs.every(caller())):
        return go_to("demo_tour.show", page="member")
    club = members.club_to_join(caller(), club_id)
    asked = asked if asked and asked.club_id == club_id else None
    if not asked and (way_out := out_of_the_app()):
        return way_out
    number = asked and members.check_number(asked)
    unanswered = not asked and _ASKED in request.cookies
    return render_template(
        "access/members/me.html", club=club, asked=asked, number=number, unanswered=unanswered
    )


@routes.post("/clubs/<club_id>/me")
def ask(club_id: str) -> Response:
    response, form = go_to(".this_is_me", club_id=club_id), submitted()
    throttle.allow_a_request_to_join()
    members.take_back(caller(), request.cookies.get(_ASKED, ""))
    if "take_back" in form:
        response.delete_cookie(_ASKED)
        return response
    return signed_in(response, perform(members.ask, club_id, **given(form, "name")), _ASKED)


@routes.get("/members", offers=members.requests)
def everyone() -> str:
    known = {one.name: one.id for one in players.to_choose_from(caller())}
    waiting = members.requests(caller())
    alike = lookalikes((one["name"] for one in waiting if not one["player"]), known)
    like = {
        new: next((known[n] for n in names if n in known), None) for new, names in alike.items()
    }
    return render_template(
        "access/members/list.html",
        link=url_for(".this_is_me", club_id=caller().club_id, _external=True),
        requests=[
            {**r, "like": like.get(r["name"])} for r in sorted(waiting, key=itemgetter("number"))
        ],
        phones=members.phones(caller()),
        players=[(known[name], name) for name in sorted(known)],
    )


@routes.post("/members/<phone_id>", offers=members.approve)
def answer(phone_id: str) -> tuple[str, int]:
    """Answers with nothing, so that a long list keeps its place."""
    form = submitted()
    if "decline" in form:
        admission.revoke(caller(), phone_id)
    elif "unlink" in form:
        members.unlink(caller(), phone_id)
    else:
        perform(members.approve, phone_id, **given(form, "player"))
    return "", 204
