"""Circuits, which add up tournaments and seasons by final place."""

from collections.abc import Sequence
from typing import Any

from events.club.circuits import ending_of
from events.club.roles import Role
from events.club.seasons import Stage
from events.club.state import ClubState
from events.commands import circuits, club_states, publishing
from events.match.values import as_number
from events.messages import Json
from service.application.league_inputs import CircuitChangesSchema, CircuitSchema
from service.application.use_case import use_case
from service.auth.access import Caller

USUAL_POINTS = circuits.USUAL_POINTS


@use_case(Role.ORGANISER, CircuitSchema)
def found(
    caller: Caller,
    name: str,
    stages: Sequence[Stage] = (),
    scoring: Json | None = None,
    published: bool = False,
) -> str:
    with caller.deciding() as desk:
        circuit_id = circuits.found(desk, name, stages, scoring)
        publishing.publish_league(desk, circuit_id, published)
    return circuit_id


@use_case(Role.ORGANISER, CircuitChangesSchema)
def change(
    caller: Caller, /, league_id: str, published: bool | None = None, **changes: Any
) -> None:
    with caller.deciding() as desk:
        circuits.change(desk, league_id, **changes)
        publishing.publish_league(desk, league_id, published)


@use_case(Caller.readable_league)
def stages(caller: Caller, league_id: str) -> list[Json]:
    club_id = caller.readable_league(league_id).club_id
    with caller.reading() as connection:
        circuits.get(book := club_states.read(connection, club_id), league_id)
    return stages_of(book, league_id)


def stages_of(book: ClubState, league_id: str) -> list[Json]:
    """A league that is no circuit has none."""
    return [
        {
            "league": stage.league,
            "name": str(book.leagues[stage.league].settings.name),
            "weight": as_number(stage.weight),
            "ended": (ending := ending_of(book, stage.league)) and ending.day,
        }
        for stage in book.circuits.get(league_id, ())
    ]
