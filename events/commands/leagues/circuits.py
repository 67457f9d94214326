"""Founding a circuit, and choosing its stages. It is a league, so the rest is as for one."""

from collections.abc import Sequence
from typing import Any

from events.club.seasons import CircuitSet, Stage
from events.club.state import ClubState
from events.commands.leagues import leagues
from events.league.scoring import Points
from events.refusals import Malformed, NotFound
from events.store.transaction import ClubTransaction

USUAL_POINTS = Points("25,18,15,12,10,8,6,4,2,1")


def get(club: ClubState, circuit_id: str) -> tuple[Stage, ...]:
    if circuit_id not in club.circuits:
        raise NotFound("This club has no such circuit. Look it up on the front page.")
    return club.circuits[circuit_id]


def found(
    transaction: ClubTransaction,
    name: str,
    stages: Sequence[Stage] = (),
    scoring: dict[str, Any] | None = None,
) -> str:
    usual = {"points": USUAL_POINTS, "rating": None}
    circuit = leagues.found(transaction, name, scoring=usual | (scoring or {}))
    _set_stages(transaction, circuit.id, stages)
    return circuit.id


def change(
    transaction: ClubTransaction,
    circuit_id: str,
    stages: Sequence[Stage] | None = None,
    **changes: Any,
) -> None:
    old = get(transaction.club, circuit_id)
    leagues.change(transaction, circuit_id, **changes)
    if stages is not None and tuple(stages) != old:
        _set_stages(transaction, circuit_id, stages)


def _set_stages(transaction: ClubTransaction, circuit_id: str, stages: Sequence[Stage]) -> None:
    ids = [leagues.get(transaction.club, stage.league).id for stage in stages]
    if len(set(ids)) < len(ids) or not {circuit_id, *transaction.club.circuits}.isdisjoint(ids):
        raise Malformed(
            "A stage is a tournament or a season, and counts once. Check the stages.", "stages"
        )
    transaction.record(CircuitSet(league=circuit_id, stages=tuple(stages)))
