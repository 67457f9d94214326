"""Playing on phones: a new table, its lobby, a seat, and the screen that only watches."""

from typing import Any

from flask import render_template, request, url_for
from werkzeug import Response

from events.dealing.state import Speed
from events.games import DEALERS, game_called
from events.match.report import Report
from events.messages import say
from service.application.dealt import lobbies, tables
from service.application.matches import match_queries, matches
from service.application.tournaments import tournaments
from service.auth import throttle
from service.auth.access import Caller
from service.auth.visitors import caller
from service.live import table_feed
from service.pages.access.sign_in import signed_in
from service.pages.forms import Pages, given, go_to, load, perform, submitted
from service.pages.games import pages_of
from service.pages.matches.match_view import MatchView
from service.web.language import translate, word

routes = Pages("table_pages", __name__)


@routes.get("/tables/new", offers=lobbies.open_lobby)
def new_table() -> str:
    return render_template("dealt/new.html")


@routes.post("/tables", offers=lobbies.open_lobby)
def open_lobby() -> Response:
    form = submitted()
    game = game_called(form.get("game", ""))
    options = {name: value for name, value in pages_of(game).options_in(form).items() if value}
    if "short" in form and game in DEALERS:
        options |= DEALERS[game].short_game
    return go_to(".seat", token=perform(lobbies.open_lobby, **given(form, "game"), options=options))


@routes.post("/demo/tables")
def try_the_demo() -> Response:
    throttle.allow_a_demo_table()
    names = translate(say("Visitor")), word(Speed.SLOW), word(Speed.STEADY)
    return go_to(".seat", token=perform(lobbies.try_the_demo, names, **given(submitted(), "game")))


@routes.get("/tables/<match_id>", offers=tables.look)
def watch(match_id: str) -> str:
    record = caller().readable_match(match_id)
    feed = url_for("tables.follow_table", match_id=match_id)
    return _table(caller(), match_id, feed=feed, record=record)


@routes.post("/tables/<match_id>/stop", offers=matches.append)
def call_time(match_id: str) -> Response:
    matches.append(caller(), match_id, matches.as_lines([{"type": "stop", "id": "time-called"}]))
    tables.look(caller(), match_id)
    return go_to("replay.match", match_id=match_id)


@routes.post("/tables/<match_id>/links", offers=tables.seat_links)
def seat_links(match_id: str) -> str:
    return render_template("dealt/seat_links.html", links=tables.seat_links(caller(), match_id))


@routes.get("/seat/<token>")
def seat(token: str) -> str:
    seated, table_id = lobbies.at_a_seat(caller(), token)
    feed = url_for(".follow", token=token, table=table_id)
    return _table(seated, table_id, feed=feed, token=token, demo=lobbies.is_in_the_demo(seated))


def _table(who: Caller, table_id: str, **more: Any) -> str:
    look, own = tables.look(who, table_id)
    game, secret = game_called(look.plan.game), look.plan.invitation
    more |= {"look": look, "game": game, "pages": pages_of(game), "dealer": DEALERS[game]}
    if secret and ("token" in more or tables.may_invite(who, table_id)):
        more["invitation"] = url_for(".seat", token=secret, _external=True)
    if look.status == tables.WAITING:
        mine = [one for one in look.plan.guests if one.token == who.holder.id]
        more["own_name"] = lobbies.own_name(who, caller())
        more["to_come"] = lobbies.still_to_come(who, look.plan)
        return render_template("dealt/lobby.html", mine=mine, speeds=Speed, **more)
    where = tournaments.whereabouts(who, table_id)
    return render_template("dealt/play.html", own=own, where=where, **more)


@routes.get("/seat/<token>/feed")
def follow(token: str) -> Response:
    # A browser cannot send a token in the headers of a feed.
    seated, table_id = lobbies.at_a_seat(caller(), token)
    return table_feed.follow(seated, request.args.get("table", table_id))


@routes.post("/seat/<token>/sit")
def sit(token: str) -> Response | str:
    form, (seated, table_id) = submitted(), lobbies.at_a_seat(caller(), token)
    name = load(lobbies.GuestSchema(), given(form, "name"))["name"]
    try:
        own = lobbies.sit(seated, table_id, token, name, form.get("namesake"), caller())
    except lobbies.Namesakes as several:
        return render_template("dealt/namesakes.html", name=name, choices=several.choices)
    return go_to(".seat", token=own)


@routes.post("/seat/<token>/lobby")
def arrange(token: str) -> tuple[str, int]:
    form, (seated, table_id) = submitted(), lobbies.at_a_seat(caller(), token)
    if "speed" in form:
        typed = load(lobbies.BotSchema(), {"speed": form["speed"], "name": word(form["speed"])})
        lobbies.add_a_bot(seated, table_id, **typed)
    elif "remove" in form:
        lobbies.remove(seated, table_id, form["remove"])
    elif "begin" in form:
        lobbies.begin(seated, table_id)
    return "", 204


@routes.post("/seat/<token>/again")
def play_again(token: str) -> Response:
    seated, latest = lobbies.at_a_seat(caller(), token)
    if submitted().get("table") == latest:  # A second tap finds that it has moved on already.
        lobbies.play_again(seated, latest)
    return go_to(".seat", token=token)


@routes.post("/seat/<token>/replay")
def replay(token: str) -> Response:
    # The seat's token becomes the browser's sign-in, unless that has one worth keeping.
    seated, latest = lobbies.at_a_seat(caller(), token)
    match_id = seated.readable_match(submitted().get("table", latest)).id
    response = go_to("replay.match", match_id=match_id)
    if "tournament" in submitted() and (where := tournaments.whereabouts(seated, match_id)):
        players = ",".join(where.players[index] for index in tables.own_players(seated, match_id))
        response = go_to("tournament_pages.tournament", league_id=where.id, _anchor=players)
    if not (own := caller().visitor) or own.is_tied_to_a_table:
        return response if match_id in caller().linked_matches else signed_in(response, token)
    if own.club_id == seated.club_id or lobbies.show_a_demo_match(seated, match_id):
        return response
    return go_to(".audit", token=token)


@routes.get("/seat/<token>/audit")
def audit(token: str) -> str:
    """Shows the audit to someone who is signed in to another club, and cannot open the replay."""
    seated, table_id = lobbies.at_a_seat(caller(), token)
    view = MatchView(Report(match_queries.replay(seated, table_id)))
    deal = match_queries.setting(seated, table_id, view.report).deal
    shown = {"view": view, "frame": view.frame(view.count), "deal": deal}
    return render_template("audit/check.html", kept={}, **shown)
