"""Tournaments. Each is a league too, so a league's routes take its id."""

from typing import Any

from flask import request
from marshmallow import Schema, fields

from events.store import books, leagues
from events.store.roles import Role
from events.store.tournaments import floor, people, plans
from events.tournament.decisions import Change
from service import access
from service.api.blueprint import Blueprint
from service.api.leagues import LeaguesQuery
from service.api.schemas import list_of
from service.context import tablelog
from service.files.rosters import read_roster
from service.tournaments.commands import COMMANDS, Command
from service.tournaments.schemas import PlanChangesSchema, PlanSchema
from service.tournaments.views import TournamentView

routes = Blueprint("tournaments", "A tournament day, from check-in to the seal")


def _objects(about: str) -> fields.List[Any]:
    return fields.List(fields.Dict(), required=True, metadata={"description": about})


class TournamentBriefSchema(Schema):
    id = fields.String(required=True)
    name = fields.String(required=True)
    published = fields.Boolean(required=True)


class TournamentsSchema(Schema):
    tournaments = list_of(TournamentBriefSchema)


class TournamentSchema(TournamentBriefSchema):
    plan = fields.Dict(required=True)
    entries = _objects("Each player, with the `changes` that stand")
    rounds = _objects("Each with its `tables`, its clock, and the `seed` and standings it used")
    standings = _objects("Before the final, with `in_cut`, `alternate` and each tie's reason")
    late = fields.Dict(
        required=True, metadata={"description": "Late `corrections`, and who moves `in` and `out`"}
    )
    final = _objects("The final table, as sealed or as it stands")
    sealed = fields.String(allow_none=True, metadata={"description": "When"})
    reopenings = _objects("When and why")


def view_of(league_id: str) -> TournamentView:
    record = access.readable_league(league_id)
    with tablelog().database.snapshot() as connection:
        return TournamentView(connection, record)


def found(published: bool = False, **plan: Any) -> str:
    with tablelog().clerk.open(access.holder().recorder) as desk:
        tournament = plans.found(desk, **plan)
        leagues.publish(desk.connection, tournament.id, published)
    return tournament.id


def change(league_id: str, published: bool | None = None, **changes: Any) -> None:
    with tablelog().clerk.open(access.holder().recorder) as desk:
        plans.change(desk, plans.get(desk.book, league_id), **changes)
        if published is not None:
            leagues.publish(desk.connection, league_id, published)


def enter(league_id: str, names: list[str], change: Change = Change.ENTRY) -> None:
    with tablelog().clerk.open(access.holder().recorder) as desk:
        people.change(desk, plans.unsealed(desk.book, league_id), change, names)


@routes.route("/tournaments")
@routes.open_if_published(access.visitor)
@routes.query(LeaguesQuery)
@routes.response(200, TournamentsSchema)
def list_tournaments(club: str | None = None) -> dict[str, Any]:
    """List tournaments"""
    if club is None:
        access.require(Role.VIEWER)
        club = access.holder().club_id
    with tablelog().database.reading() as connection:
        book, published = books.read(connection, club), leagues.published_by(connection, club)
    listed = [
        {"id": id, "name": book.leagues[id].settings.name, "published": id in published}
        for id in book.tournaments
        if id in published or access.is_member(club)
    ]
    return {"tournaments": listed}


@routes.route("/tournaments", methods=["POST"])
@routes.needs(Role.ORGANISER)
@routes.arguments(PlanSchema, as_kwargs=True)
@routes.response(201, TournamentSchema)
def found_tournament(**plan: Any) -> dict[str, Any]:
    """Plan a tournament"""
    return view_of(found(**plan)).as_json()


@routes.route("/tournaments/<league_id>")
@routes.open_if_published(access.readable_league)
@routes.response(200, TournamentSchema)
def get_tournament(league_id: str) -> dict[str, Any]:
    """Read a tournament: its people, tables, standings, cut and final table"""
    return view_of(league_id).as_json()


@routes.route("/tournaments/<league_id>", methods=["PATCH"])
@routes.needs(Role.ORGANISER)
@routes.arguments(PlanChangesSchema, as_kwargs=True)
@routes.response(200, TournamentSchema)
def change_tournament(league_id: str, **changes: Any) -> dict[str, Any]:
    """Change some of the plan, or publish the tournament"""
    change(league_id, **changes)
    return view_of(league_id).as_json()


@routes.route("/tournaments/<league_id>/roster", methods=["POST"])
@routes.needs(Role.ORGANISER)
@routes.response(200, TournamentSchema)
@routes.doc(requestBody={"required": True, "content": {"application/octet-stream": {}}})
def import_roster(league_id: str) -> dict[str, Any]:
    """Enter everyone in a list or a spreadsheet. The body is the file"""
    enter(league_id, read_roster(request.get_data()))
    return view_of(league_id).as_json()


@routes.route("/matches/<match_id>/call", methods=["PUT", "DELETE"])
@routes.needs(Role.SCORER)
@routes.response(204)
def call(match_id: str) -> None:
    """Call a referee to this table (PUT), or take the call back (DELETE)"""
    with tablelog().clerk.open(access.holder().recorder) as desk:
        floor.call(desk, match_id, request.method == "PUT")


def _offer(command: Command) -> None:
    def decide(given: dict[str, Any], league_id: str) -> dict[str, Any]:
        command.run(tablelog(), access.holder().recorder, league_id, given)
        return view_of(league_id).as_json()

    decide.__name__, decide.__doc__ = command.name, command.about
    view = routes.arguments(command.schema)(routes.response(200, TournamentSchema)(decide))
    path = f"/tournaments/<league_id>/{command.name}"
    routes.route(path, methods=["POST"])(routes.needs(command.role)(view))


for _command in COMMANDS:
    _offer(_command)
