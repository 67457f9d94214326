"""The club's settings, and who can get in."""

from zoneinfo import available_timezones

from flask import render_template, url_for
from werkzeug import Response

from events.club.roles import Role
from service.application.access import admission, members
from service.application.club import club as clubs
from service.auth.tokens import TokenKind
from service.auth.visitors import caller
from service.pages.forms import Pages, given, go_to, perform, submitted

routes = Pages("club_pages", __name__)


@routes.app_template_global()
def time_zones() -> list[str]:
    return sorted(zone for zone in available_timezones() if "/" in zone or zone == "UTC")


@routes.get("/club", offers=clubs.own)
def club() -> str:
    holders, made = [], {}
    if caller().may(Role.ORGANISER):
        elsewhere = {one["id"] for one in members.phones(caller()) if one["role"] == Role.VIEWER}
        holders = [one for one in admission.in_use(caller()) if one.id not in elsewhere]
        made = admission.when_made(caller())
    own, zone = clubs.own(caller()), clubs.zone(caller())
    return render_template(
        "club/club.html",
        club=own,
        holders=holders,
        made=made,
        zone=zone,
        number=members.check_number(caller().holder),
    )


@routes.post("/club", offers=clubs.change)
def change() -> Response:
    form = submitted()
    name = {"name": form["club"]} if "club" in form else {}
    perform(clubs.change, **name, **given(form, "time_zone"))
    return go_to(".club")


@routes.post("/club/invitations", offers=admission.invite)
def invite() -> str:
    form = submitted()
    if "api" in form:
        token = perform(admission.issue_token, **given(form, "role", "name"))["token"]
        return render_template("access/link.html", link=token, kind=TokenKind.API)
    return _invitation(perform(admission.invite, **given(form, "role", "name")))


@routes.post("/club/devices", offers=admission.invite_own_device)
def another_device() -> str:
    return _invitation(admission.invite_own_device(caller()), own=True)


@routes.post("/club/recovery-code", offers=admission.make_a_recovery_code)
def recovery_code() -> str:
    code = admission.make_a_recovery_code(caller())
    return render_template("access/link.html", link=code, kind=TokenKind.RECOVERY)


def _invitation(token: str, own: bool = False) -> str:
    link = url_for("sign_in.invitation", token=token, _external=True)
    return render_template("access/link.html", link=link, kind=TokenKind.INVITATION, own=own)


@routes.post("/club/tokens/<token_id>/revoke", offers=admission.revoke)
def revoke(token_id: str) -> Response:
    admission.revoke(caller(), token_id)
    return go_to(".club")
