"""Tournaments. Each is a league too, so a league's routes take its id."""

from typing import Any, TypedDict

from flask import request

from service.api.blueprint import Blueprint
from service.api.description import FILE_BODY
from service.api.leagues import LeaguesQuery
from service.application.leagues import leagues
from service.application.leagues.leagues import LeagueJson
from service.application.tournaments import tournaments
from service.application.tournaments.tournament_answers import TournamentJson
from service.auth.visitors import caller
from service.importing.files.rosters import read_roster

routes = Blueprint("tournaments", "A tournament day, from check-in to the seal")

_DAY = "/tournaments/<league_id>"
routes.offer(
    "POST /tournaments", tournaments.found, "found_tournament", tournaments.read, status=201
)
routes.offer(f"GET {_DAY}", tournaments.read, "get_tournament")
routes.offer(f"PATCH {_DAY}", tournaments.change, "change_tournament", tournaments.read)
for _name, _decision in tournaments.DECISIONS.items():
    routes.offer(f"POST {_DAY}/{_name}", _decision, _name, tournaments.read)


class TournamentsJson(TypedDict):
    tournaments: list[LeagueJson]


@routes.view("GET /tournaments", leagues.listing, LeaguesQuery)
def list_tournaments(**query: Any) -> TournamentsJson:
    """Lists tournaments."""
    return {
        "tournaments": [one for one in leagues.listing(caller(), **query) if one["tournament_game"]]
    }


@routes.view(f"POST {_DAY}/roster", tournaments.enter, requestBody=FILE_BODY)
def import_roster(league_id: str) -> TournamentJson:
    """Enters everyone in a list or a spreadsheet. The body is the file."""
    tournaments.enter(caller(), league_id, read_roster(request.get_data()))
    return tournaments.read(caller(), league_id)


@routes.view("PUT DELETE /matches/<match_id>/call", tournaments.call)
def call(match_id: str) -> None:
    """Calls a referee to this table (PUT), or takes the call back (DELETE)."""
    tournaments.call(caller(), match_id, request.method == "PUT")
