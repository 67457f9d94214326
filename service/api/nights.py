"""Club nights, and the club's list of games."""

from datetime import date
from typing import Any

from marshmallow import Schema, fields

from service.api.blueprint import Blueprint
from service.api.matches import MatchSchema
from service.api.schemas import list_of
from service.api.standings import StandingSchema
from service.application import games, nights
from service.application.fields import day
from service.application.games import ClubGameSchema
from service.application.nights import DrawnSchema
from service.auth.visitors import caller

routes = Blueprint("nights", "Club nights, and the club's list of games")


class PresentSchema(Schema):
    id = fields.String(required=True)
    name = fields.String(required=True)
    free = fields.Boolean(required=True, metadata={"description": "In no unfinished match tonight"})


class TonightSchema(Schema):
    day = fields.Date(required=True, metadata={"description": "A night runs until 05:00"})
    ended = fields.Boolean(required=True)
    here = list_of(PresentSchema)
    matches = list_of(MatchSchema)


class RecapQuery(Schema):
    on = day(data_key="date", required=True)


class RecapSchema(Schema):
    day = fields.Date(required=True)
    standings = list_of(StandingSchema)
    matches = list_of(MatchSchema)


class ClubGamesSchema(Schema):
    games = list_of(ClubGameSchema)


@routes.route("/night")
@routes.offers(nights.tonight)
@routes.response(200, TonightSchema)
def get_night() -> dict[str, Any]:
    """See who is here tonight, and what has been played"""
    return nights.tonight(caller())


@routes.route("/night/presence", methods=["POST"])
@routes.offers(nights.tick)
@routes.response(200, TonightSchema)
def tick_presence(**changes: Any) -> dict[str, Any]:
    """Say who has arrived, and who has left"""
    nights.tick(caller(), **changes)
    return nights.tonight(caller())


@routes.route("/night/draw", methods=["POST"])
@routes.offers(nights.draw)
@routes.response(200, DrawnSchema)
def draw_tables(game: str, table_size: int) -> dict[str, Any]:
    """Draw tables for those who are free. Nothing is stored"""
    return nights.draw(caller(), game, table_size)


@routes.route("/night/tables", methods=["POST"])
@routes.offers(nights.begin)
@routes.response(201, TonightSchema)
def begin_tables(**drawn: Any) -> dict[str, Any]:
    """Start a match at each table of a draw"""
    nights.begin(caller(), **drawn)
    return nights.tonight(caller())


@routes.route("/night/end", methods=["POST"])
@routes.offers(nights.end)
@routes.response(200, RecapSchema)
def end_night() -> dict[str, Any]:
    """End the night, and read its recap"""
    return nights.recap(caller(), nights.end(caller()))


@routes.route("/night/recap")
@routes.offers(nights.recap)
@routes.query(RecapQuery)
@routes.response(200, RecapSchema)
def get_recap(on: date) -> dict[str, Any]:
    """Read the recap of any night"""
    return nights.recap(caller(), on)


@routes.route("/games")
@routes.offers(games.listing)
@routes.response(200, ClubGamesSchema)
def list_games() -> dict[str, Any]:
    """List the club's games, the most played first"""
    return {"games": games.listing(caller())}


@routes.route("/games", methods=["POST"])
@routes.offers(games.put)
@routes.response(200, ClubGamesSchema)
def put_game(**game: Any) -> dict[str, Any]:
    """List or change a game. An alias that names another game merges it"""
    games.put(caller(), **game)
    return {"games": games.listing(caller())}
