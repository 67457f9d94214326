"""Circuits, which add up tournaments and seasons by final place."""

from datetime import date
from typing import Annotated, Any, TypedDict

from events.club.circuits import ending_of
from events.club.roles import Role
from events.club.state import ClubState
from events.commands.club import publishing
from events.commands.leagues import circuits
from events.match.values import as_number
from events.messages import about
from service.application.leagues import leagues
from service.application.leagues.league_inputs import CircuitChangesSchema, CircuitSchema
from service.application.leagues.leagues import LeagueJson
from service.application.use_case import use_case
from service.auth.access import Caller

USUAL_POINTS = circuits.USUAL_POINTS


class CircuitStageJson(TypedDict):
    league: str
    name: str
    weight: float
    ended: Annotated[date | None, about("Until then it does not count")]


class CircuitWithStagesJson(LeagueJson):
    stages: list[CircuitStageJson]


@use_case(Role.ORGANISER, CircuitSchema)
def found(caller: Caller, /, published: bool = False, **settings: Any) -> str:
    """Founds a circuit. It is a league too, so a league's routes give its standings and bundle."""
    with caller.deciding() as transaction:
        circuit_id = circuits.found(transaction, **settings)
        publishing.publish_league(transaction, circuit_id, published)
    return circuit_id


@use_case(Role.ORGANISER, CircuitChangesSchema)
def change(
    caller: Caller, /, league_id: str, published: bool | None = None, **changes: Any
) -> None:
    """Changes a circuit's stages or some of its settings, or publishes it."""
    with caller.deciding() as transaction:
        circuits.change(transaction, league_id, **changes)
        publishing.publish_league(transaction, league_id, published)


@use_case(Caller.readable_league)
def settings(caller: Caller, league_id: str) -> CircuitWithStagesJson:
    """Reads a circuit's settings and stages."""
    circuits.get(club := caller.club(caller.readable_league(league_id).club_id), league_id)
    return {**leagues.settings(caller, league_id), "stages": stages_of(club, league_id)}


def stages_of(club: ClubState, league_id: str) -> list[CircuitStageJson]:
    return [
        {
            "league": stage.league,
            "name": str(club.leagues[stage.league].settings.name),
            "weight": as_number(stage.weight),
            "ended": ending.day if (ending := ending_of(club, stage.league)) else None,
        }
        for stage in club.circuits.get(league_id, ())
    ]
