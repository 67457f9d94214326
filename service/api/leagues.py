"""Leagues and circuits: their settings, seasons and matches, and penalties and bonuses."""

from flask import request
from marshmallow import Schema

from service.api.blueprint import Blueprint
from service.application.fields import NameField, switch
from service.application.leagues import circuits, leagues, seasons
from service.auth.visitors import caller

routes = Blueprint("leagues", "Leagues: settings, matches, penalties and bonuses")
year = Blueprint("seasons", "Seasons, and circuits that add them up with tournaments")


class LeaguesQuery(Schema):
    club = NameField("List this club's published leagues")
    archived = switch("List those that are archived instead")


_LEAGUE, _PENALTIES = "/leagues/<league_id>", "/leagues/<league_id>/adjustments"
routes.offer("GET /leagues", leagues.listing, "list_leagues", under="leagues", query=LeaguesQuery)
routes.offer("POST /leagues", leagues.found, "found_league", leagues.settings, status=201)
routes.offer(f"GET {_LEAGUE}", leagues.settings, "get_league")
routes.offer(f"PATCH {_LEAGUE}", leagues.change, "change_league", leagues.settings)
routes.offer(f"GET {_PENALTIES}", leagues.adjustments, "list_adjustments", under="adjustments")
routes.offer(f"POST {_PENALTIES}", leagues.adjust, "adjust", status=201)
routes.offer(f"DELETE {_PENALTIES}/<path:adjustment_id>", leagues.revoke, "revoke_adjustment")

year.offer(
    f"POST {_LEAGUE}/next",
    seasons.start_the_next,
    "start_next_season",
    leagues.settings,
    status=201,
)
year.offer("POST /circuits", circuits.found, "found_circuit", circuits.settings, status=201)
year.offer("GET /circuits/<league_id>", circuits.settings, "get_circuit")
year.offer("PATCH /circuits/<league_id>", circuits.change, "change_circuit", circuits.settings)


@routes.view(f"PUT DELETE {_LEAGUE}/archive", leagues.archive)
def archive_league(league_id: str) -> None:
    """Archives a league or a tournament (PUT), or brings it back (DELETE)."""
    leagues.archive(caller(), league_id, request.method == "PUT")


@routes.view(f"PUT DELETE {_LEAGUE}/matches/<match_id>", leagues.count_match)
def choose_match(league_id: str, match_id: str) -> None:
    """Adds a match (PUT) or removes it (DELETE), whatever the league's dates and games."""
    leagues.count_match(caller(), league_id, match_id, request.method == "PUT")


@year.view(f"PUT DELETE {_LEAGUE}/end", seasons.end)
def end_season(league_id: str) -> None:
    """Ends the season and fixes its table (PUT), or reopens it (DELETE)."""
    (seasons.end if request.method == "PUT" else seasons.reopen)(caller(), league_id)
