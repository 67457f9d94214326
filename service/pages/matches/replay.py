"""Replaying a stored match."""

from functools import partial

from flask import render_template, request, url_for
from werkzeug import Response

from events.match.report import Report
from service.application.club import games, players, profiles
from service.application.dealt import tables
from service.application.matches import match_queries, matches
from service.application.tournaments import tournaments
from service.auth.visitors import caller
from service.pages.forms import Pages, go_to, submitted
from service.pages.matches import exhibits
from service.pages.matches.match_lists import searched
from service.pages.matches.match_view import MatchView, rows

routes = Pages("replay", __name__)
routes.add_app_template_global(rows, "scoreboard_rows")


@routes.get("/matches", offers=match_queries.listing)
def every_match() -> str:
    find = partial(match_queries.listing, caller())
    whose = (id := request.args.get("player")) and players.names(caller())[0].get(id)
    return searched(find, "player", games=games.listing(caller()), league=None, whose=whose)


@routes.get("/matches/<match_id>")
def match(match_id: str) -> str:
    view = _view(match_id)
    reviews = [*view.report.rulings, *(case.number for case in view.report.disputes)]
    since = 0 if "who" in request.args else min(reviews, default=view.count + 1) - 1
    recorded = match_queries.events(caller(), match_id, since)
    return render_template(
        "matches/replay.html",
        record=caller().readable_match(match_id),
        view=view,
        frame=view.frame(request.args.get("at", view.count, type=int)),
        confirmed=match_queries.confirmed(caller(), match_id, view.match),
        where=tournaments.whereabouts(caller(), match_id),
        setting=match_queries.setting(caller(), match_id, view.report),
        being_dealt=tables.is_being_dealt(caller(), match_id),
        recorded={event["number"]: event for event in recorded},
        shown=exhibits.shown(match_id),
        pages=_players_pages(match_id, view),
    )


@routes.get("/matches/<match_id>/frame")
def frame(match_id: str) -> str:
    record, view = caller().readable_match(match_id), _view(match_id)
    shown = view.frame(request.args.get("at", view.count, type=int))
    setting = match_queries.setting(caller(), match_id, view.report)
    return render_template(
        "matches/frame.html", record=record, view=view, frame=shown, setting=setting
    )


def _players_pages(match_id: str, view: MatchView) -> dict[int, str]:
    people, league_id = profiles.open_to_the_reader(caller(), match_id, view.match)
    page = "league_pages.season" if league_id else "player_pages.player"
    return {seat: url_for(page, league_id=league_id, player_id=id) for seat, id in people.items()}


def _view(match_id: str) -> MatchView:
    stored = match_queries.replay(caller(), match_id)
    return MatchView(Report(stored), ruled=request.args.get("view") != "recorded")


@routes.post("/matches/<match_id>/publish", offers=matches.publish)
def publish(match_id: str) -> Response:
    matches.publish(caller(), match_id, "published" in submitted())
    return go_to(".match", match_id=match_id)
