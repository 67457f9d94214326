"""Founding a circuit, and choosing its stages. It is a league, so the rest is as for one."""

from collections.abc import Sequence
from typing import Any

from events.club.seasons import CircuitSet, Stage
from events.club.state import ClubState
from events.commands import leagues
from events.commands.club_writer import ClubTransaction
from events.league.scoring import Points
from events.match.errors import Malformed
from events.messages import say
from events.refusals import NotFound

USUAL_POINTS = Points("25,18,15,12,10,8,6,4,2,1")


def get(book: ClubState, circuit_id: str) -> tuple[Stage, ...]:
    if circuit_id not in book.circuits:
        raise NotFound(say("This club has no such circuit. Look it up on the front page."))
    return book.circuits[circuit_id]


def found(
    desk: ClubTransaction, name: str, stages: Sequence[Stage], scoring: dict[str, Any] | None = None
) -> str:
    usual = {"points": USUAL_POINTS, "rating": None}
    circuit = leagues.found(desk, name, scoring=usual | (scoring or {}))
    _set_stages(desk, circuit.id, stages)
    return circuit.id


def change(
    desk: ClubTransaction, circuit_id: str, stages: Sequence[Stage] | None = None, **changes: Any
) -> None:
    old = get(desk.book, circuit_id)
    leagues.change(desk, circuit_id, **changes)
    if stages is not None and tuple(stages) != old:
        _set_stages(desk, circuit_id, stages)


def _set_stages(desk: ClubTransaction, circuit_id: str, stages: Sequence[Stage]) -> None:
    ids = [leagues.get(desk.book, stage.league).id for stage in stages]
    if len(set(ids)) < len(ids) or not {circuit_id, *desk.book.circuits}.isdisjoint(ids):
        cause = say("A stage is a tournament or a season, and counts once. Check the stages.")
        raise Malformed(cause, "stages")
    desk.record(CircuitSet(league=circuit_id, stages=tuple(stages)))
