"""Ending a season and starting the next, and circuits."""

from typing import Any

from flask import request
from marshmallow import Schema, fields

from service.api.blueprint import Blueprint
from service.api.schemas import list_of, number
from service.application import circuits, leagues, seasons
from service.application.league_inputs import LeagueSchema
from service.auth.visitors import caller

routes = Blueprint("seasons", "Seasons, and circuits that add them up with tournaments")


class CircuitStageSchema(Schema):
    league = fields.String(required=True)
    name = fields.String(required=True)
    weight = number(required=True)
    ended = fields.Date(allow_none=True, metadata={"description": "Until then it does not count"})


class CircuitWithStagesSchema(LeagueSchema):
    stages = list_of(CircuitStageSchema)


@routes.route("/leagues/<league_id>/end", methods=["PUT", "DELETE"])
@routes.offers(seasons.end)
@routes.response(204)
def end_season(league_id: str) -> None:
    """End the season and fix its table (PUT), or reopen it (DELETE)"""
    (seasons.end if request.method == "PUT" else seasons.reopen)(caller(), league_id)


@routes.route("/leagues/<league_id>/next", methods=["POST"])
@routes.offers(seasons.start_the_next)
@routes.response(201, LeagueSchema)
def start_next_season(league_id: str, **given: Any) -> dict[str, Any]:
    """Found a league with this one's settings, for the dates that follow"""
    return leagues.settings(caller(), seasons.start_the_next(caller(), league_id, **given))


@routes.route("/circuits", methods=["POST"])
@routes.offers(circuits.found)
@routes.response(201, CircuitWithStagesSchema)
def found_circuit(**settings: Any) -> dict[str, Any]:
    """Found a circuit. It is a league too, so a league's routes give its standings and bundle"""
    return _circuit(circuits.found(caller(), **settings))


@routes.route("/circuits/<league_id>")
@routes.offers(circuits.stages)
@routes.response(200, CircuitWithStagesSchema)
def get_circuit(league_id: str) -> dict[str, Any]:
    """Read a circuit's settings and stages"""
    return _circuit(league_id)


@routes.route("/circuits/<league_id>", methods=["PATCH"])
@routes.offers(circuits.change)
@routes.response(200, CircuitWithStagesSchema)
def change_circuit(league_id: str, **changes: Any) -> dict[str, Any]:
    """Change a circuit's stages or some of its settings, or publish it"""
    circuits.change(caller(), league_id, **changes)
    return _circuit(league_id)


def _circuit(league_id: str) -> dict[str, Any]:
    return {"stages": circuits.stages(caller(), league_id)} | leagues.settings(caller(), league_id)
