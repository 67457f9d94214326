"""Tournaments. Each is a league too, so a league's routes take its id."""

from typing import Any

from flask import request
from marshmallow import Schema, fields

from service.api import shapes
from service.api.blueprint import Blueprint
from service.api.leagues import LeaguesQuery
from service.api.schemas import A_FILE, list_of
from service.api.shapes import shaped
from service.application import leagues, tournaments
from service.application.tournaments import COMMANDS, Command
from service.auth.visitors import caller
from service.importing.files.rosters import read_roster

routes = Blueprint("tournaments", "A tournament day, from check-in to the seal")


class TournamentBriefSchema(Schema):
    id = fields.String(required=True)
    name = fields.String(required=True)
    published = fields.Boolean(required=True)


class TournamentsSchema(Schema):
    tournaments = list_of(TournamentBriefSchema)


class TournamentSchema(TournamentBriefSchema):
    plan = shaped(shapes.TournamentPlan, required=True)
    entries = shaped(list[shapes.Entry], "Each with the `changes` that stand", required=True)
    rounds = shaped(list[shapes.Round], required=True)
    standings = shaped(list[shapes.Qualifier], "Before the final", required=True)
    late = shaped(shapes.Late, required=True)
    final = shaped(list[shapes.Placed], "As sealed, or as it stands", required=True)
    sealed = fields.String(allow_none=True, metadata={"description": "When"})
    reopenings = shaped(list[shapes.Reopened], required=True)


@routes.route("/tournaments")
@routes.offers(leagues.listing)
@routes.query(LeaguesQuery)
@routes.response(200, TournamentsSchema)
def list_tournaments(club: str | None = None, archived: bool = False) -> dict[str, Any]:
    """List tournaments"""
    every = leagues.listing(caller(), club, archived)
    return {"tournaments": [league for league in every if league["tournament_game"]]}


@routes.route("/tournaments", methods=["POST"])
@routes.offers(tournaments.found)
@routes.response(201, TournamentSchema)
def found_tournament(**plan: Any) -> dict[str, Any]:
    """Plan a tournament"""
    league_id = tournaments.found(caller(), **plan)
    return tournaments.view(caller(), league_id).as_json()


@routes.route("/tournaments/<league_id>")
@routes.offers(tournaments.view)
@routes.response(200, TournamentSchema)
def get_tournament(league_id: str) -> dict[str, Any]:
    """Read a tournament: its people, tables, standings, cut and final table"""
    return tournaments.view(caller(), league_id).as_json()


@routes.route("/tournaments/<league_id>", methods=["PATCH"])
@routes.offers(tournaments.change)
@routes.response(200, TournamentSchema)
def change_tournament(league_id: str, **changes: Any) -> dict[str, Any]:
    """Change some of the plan, or publish the tournament"""
    tournaments.change(caller(), league_id, **changes)
    return tournaments.view(caller(), league_id).as_json()


@routes.route("/tournaments/<league_id>/roster", methods=["POST"])
@routes.offers(tournaments.enter)
@routes.response(200, TournamentSchema)
@routes.doc(requestBody={"required": True, "content": A_FILE})
def import_roster(league_id: str) -> dict[str, Any]:
    """Enter everyone in a list or a spreadsheet. The body is the file"""
    tournaments.enter(caller(), league_id, read_roster(request.get_data()))
    return tournaments.view(caller(), league_id).as_json()


@routes.route("/matches/<match_id>/call", methods=["PUT", "DELETE"])
@routes.offers(tournaments.call)
@routes.response(204)
def call(match_id: str) -> None:
    """Call a referee to this table (PUT), or take the call back (DELETE)"""
    tournaments.call(caller(), match_id, request.method == "PUT")


def _offer(command: Command) -> None:
    use_case = command.use_case

    def decide(league_id: str, **given: Any) -> dict[str, Any]:
        use_case(caller(), league_id, **given)
        return tournaments.view(caller(), league_id).as_json()

    decide.__name__, decide.__doc__ = command.name, command.about
    view = routes.offers(use_case)(routes.response(200, TournamentSchema)(decide))
    routes.route(f"/tournaments/<league_id>/{command.name}", methods=["POST"])(view)


for _command in COMMANDS:
    _offer(_command)
