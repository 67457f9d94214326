"""Getting in: by an invitation, a token, or a table's QR code."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any
from urllib.parse import urlencode

from flask import g, render_template, request, url_for
from werkzeug import Response

from events.refusals import Conflict, NotAllowed, NotFound
from service.application.access import admission
from service.auth import throttle, visitors
from service.auth.tokens import TokenKind
from service.auth.visitors import caller
from service.pages.forms import Pages, given, go_to, perform, submitted

routes = Pages("sign_in", __name__)

_A_DAY = 24 * 60 * 60
_A_YEAR = 365 * _A_DAY
_RENEWED = "tablelog-renewed"
# Each of these apps opens links in a browser of its own, whose cookies the phone's browser lacks.
_IN_AN_APP = re.compile(
    r"KAKAOTALK|NAVER\(inapp|\bBAND/|\bLine/|Instagram|\bFB(AN|AV|_IAB)/|MicroMessenger"
)


def signed_in(
    response: Response, token: str, cookie: str = visitors.COOKIE, seconds: int = _A_YEAR
) -> Response:
    # Over a venue's plain HTTP, a browser would drop a cookie that is marked Secure.
    secure = request.is_secure or request.headers.get("X-Forwarded-Proto") == "https"
    response.set_cookie(cookie, token, seconds, secure=secure, httponly=True, samesite="Lax")
    return response


@routes.after_app_request
def _renew_the_sign_in(response: Response) -> Response:
    """Renews the cookie once a day, so that a sign-in lasts for a year after its last use."""
    token, own = request.cookies.get(visitors.COOKIE), "caller" in g and caller().visitor
    is_due = _RENEWED not in request.cookies and "Set-Cookie" not in response.headers
    if token and is_due and own and not request.authorization and response.mimetype == "text/html":
        signed_in(signed_in(response, token), "yes", _RENEWED, _A_DAY)
    return response


def out_of_the_app() -> str | None:
    """Renders the way to the phone's own browser, for a link that was opened inside an app."""
    if "here" in request.args or not (app := _IN_AN_APP.search(request.user_agent.string)):
        return None
    outside = f"kakaotalk://web/openExternal?{urlencode({'url': request.url})}"
    return render_template(
        "access/in_an_app.html", outside=outside if app[0] == "KAKAOTALK" else None
    )


@contextmanager
def _counting_failures() -> Iterator[None]:
    throttle.allow_a_sign_in()
    try:
        yield
    except (NotAllowed, NotFound):
        throttle.note_a_failed_sign_in()
        raise


def _present_sign_in() -> dict[str, Any]:
    """Describes what a new sign-in would lose. A table's link can be scanned again."""
    if not (own := caller().visitor) or own.kind is not TokenKind.BROWSER:
        return {}
    return {"present": own, "may_replace_sign_in": admission.may_replace_sign_in(caller())}


def _require_leave_to_replace() -> None:
    if (present := _present_sign_in()) and not (
        present["may_replace_sign_in"] and "replace" in submitted()
    ):
        raise Conflict(
            "This browser is already signed in. Open the link on the other person's phone."
        )


@routes.get("/join/<token>")
def invitation(token: str) -> str:
    """Shows an invitation and changes nothing, because chat apps open a link to preview it."""
    with _counting_failures():
        invited, club = admission.invitation(caller(), token)
    return out_of_the_app() or render_template(
        "access/join.html", invited=invited, club=club, **_present_sign_in()
    )


@routes.post("/join/<token>")
def join(token: str) -> Response:
    _require_leave_to_replace()
    with _counting_failures():
        own = perform(admission.join, token, **given(submitted(), "name", "club", "time_zone"))
    return signed_in(go_to("home.home"), own)


@routes.get("/start/<token>")
def started(token: str) -> Response:
    # `tablelog start` opens this itself, so no chat app has a chance to preview it.
    with _counting_failures():
        is_in, own = admission.enter_as_the_owner(caller(), token)
    response = go_to("home.home") if is_in else go_to(".invitation", token=token)
    return signed_in(response, own) if own else response


@routes.get("/sign-in")
def token_form() -> str:
    return render_template(
        "access/sign_in.html", on_a_laptop=caller().tablelog.settings.on_a_laptop
    )


@routes.post("/sign-in")
def with_token() -> Response:
    with _counting_failures():
        own = admission.sign_in(caller(), submitted().get("token", ""))
    return signed_in(go_to("home.home"), own)


@routes.post("/sign-out")
def sign_out() -> Response:
    admission.sign_out(caller())
    response = go_to("home.home")
    response.delete_cookie(visitors.COOKIE)
    response.headers["Clear-Site-Data"] = '"cache"'
    return response


@routes.post("/matches/<match_id>/link", offers=admission.link_table)
def link_table(match_id: str) -> str:
    link = url_for(".at_table", token=admission.link_table(caller(), match_id), _external=True)
    return render_template("access/link.html", link=link, kind=TokenKind.TABLE)


@routes.route("/table/<token>", methods=["GET", "POST"])
def at_table(token: str) -> Response:
    with _counting_failures():
        match_id, needs_the_link = admission.at_table(caller(), token)
    if needs_the_link and request.method == "POST":
        _require_leave_to_replace()
    elif needs_the_link and (present := _present_sign_in()):
        return Response(render_template("access/at_table.html", **present), mimetype="text/html")
    response = go_to("scoring.score", match_id=match_id)
    return signed_in(response, token) if needs_the_link else response
