"""What opens over a dealt table: the way to a referee, and the account of the result.

Each is asked for with a seat's link, or by whoever the browser is signed in as.
"""

from flask import render_template

from events.club.roles import Role
from events.match.report import Report
from events.match.values import read_name
from events.messages import say
from events.stamps import new_id
from service.application.dealt import lobbies, tables
from service.application.matches import match_queries, matches
from service.application.tournaments import tournaments
from service.auth.access import Caller
from service.auth.visitors import caller
from service.pages.forms import Pages, submitted, whole
from service.pages.matches.match_view import MatchView

routes = Pages("table_asides", __name__)

_PLAYS_OFFERED = 5


def _asking(token: str | None) -> Caller:
    return lobbies.at_a_seat(caller(), token)[0] if token else caller()


def _aside(template: str, who: Caller, match_id: str, **more: object) -> str:
    view = MatchView(Report(match := match_queries.replay(who, match_id)))
    setting, own = (
        match_queries.setting(who, match_id, view.report),
        tables.own_players(who, match_id),
    )
    seated = [player for player in match.roster.players if player.index in own]
    scores_it = who.may(Role.SCORER, match_id)
    speaks_for = seated if who.has_a_seat_at(match_id) else setting.speaks_for if scores_it else []
    return render_template(
        f"dealt/{template}.html",
        view=view,
        setting=setting,
        own=own,
        speaks_for=speaks_for if setting.open else [],
        where=tournaments.whereabouts(who, match_id),
        confirmed=match_queries.confirmed(who, match_id, match),
        latest=match.log.standing[::-1][:_PLAYS_OFFERED],
        key=new_id(),
        **more,
    )


@routes.get("/tables/<match_id>/referee")
@routes.get("/seat/<token>/<match_id>/referee")
def referee(match_id: str, token: str | None = None) -> str:
    return _aside("referee", _asking(token), match_id)


@routes.post("/tables/<match_id>/referee")
@routes.post("/seat/<token>/<match_id>/referee")
def ask_a_referee(match_id: str, token: str | None = None) -> str:
    matches.append.admit(who := _asking(token), match_id=match_id)
    form = submitted()
    if "waiting" in form:
        tournaments.call(who, match_id, form["waiting"] == "yes")
        return _aside("call", who, match_id)
    dispute = {"type": "dispute", "event": whole(form.get("event")), "by": form.get("by", "")}
    dispute |= {"reason": form.get("reason", ""), "id": read_name(form.get("id", ""))}
    matches.append(who, match_id, matches.as_lines([dispute]))
    return _aside("referee", who, match_id, done=say("Your dispute is filed."))


@routes.get("/tables/<match_id>/ending")
@routes.get("/seat/<token>/<match_id>/ending")
def ending(match_id: str, token: str | None = None) -> str:
    return _aside("ending", _asking(token), match_id)


@routes.post("/tables/<match_id>/ending")
@routes.post("/seat/<token>/<match_id>/ending")
def confirm(match_id: str, token: str | None = None) -> str:
    matches.confirm.admit(who := _asking(token), match_id=match_id)
    form = submitted()
    matches.confirm(who, match_id, form.get("player", ""), whole(form.get("events")))
    return _aside("ending", who, match_id)
