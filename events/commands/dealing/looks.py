"""A table as it stood at one version, for any number of screens and threads to read."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from typing import Annotated, NamedTuple, TypedDict

from events.commands.dealing.rows import Plan, Row
from events.dealing.state import Stage
from events.dealing.table import DealtTable
from events.formats import wire
from events.match.report import Report, Status
from events.messages import Json, about

WAITING = "waiting"
"""The status of a lobby."""


class TableClockJson(TypedDict):
    time: Annotated[int, about("In ms, as `at` in the log")]
    waits: Annotated[int, about("How many ms until it runs")]


class DealtTableJson(TypedDict):
    events: int
    status: Annotated[str, about("A match's, or `waiting`")]
    view: Annotated[Json, about("What the caller may see")]
    moves: Annotated[list[Json], about("Those that are open to the seat")]
    clock: TableClockJson


class _Own(NamedTuple):
    name: str
    moves: list[Json]
    view: Json


@dataclass(frozen=True, slots=True)
class Look:
    id: str
    club_id: str
    version: int
    plan: Plan
    events: int = 0
    status: str = WAITING
    view: Json = field(default_factory=dict)
    seats: Sequence[_Own] = ()
    origin: int = 0
    time: int = 0

    def seen_by(self, players: Collection[int], now: int) -> DealtTableJson:
        """Shows it to the device at which these players sit. One with none only watches."""
        own = [s for index, s in enumerate(self.seats) if index in players]
        running = now - self.origin
        return {
            "events": self.events,
            "status": self.status,
            "view": self.view | {"own": {seat.name: seat.view for seat in own}},
            "moves": [move for seat in own for move in seat.moves],
            "clock": {"time": max(self.time, running), "waits": max(0, self.time - running)},
        }


def of_a_lobby(row: Row) -> Look:
    guests = [{"name": one.name, "bot": one.bot and str(one.bot)} for one in row.plan.guests]
    return Look(
        row.id, row.club_id, row.version, row.plan, view={"stage": "lobby", "players": guests}
    )


def of_a_table(row: Row, table: DealtTable) -> Look:
    state, match = table.state, table.match
    status = Report(match).status if state.stage is Stage.OVER else Status.PLAYING
    seats = [
        _Own(player.label, [], {})
        if sitter.bot
        else _Own(
            player.label, list(map(wire.write, table.open_to(player))), table.own_view(player)
        )
        for player, sitter in zip(match.roster.players, state.sitters, strict=True)
    ]
    view = table.view() | {"next_round": row.plan.next is not None}
    clock = state.origin, state.time
    return Look(
        row.id,
        row.club_id,
        row.version,
        row.plan,
        len(match.events),
        str(status),
        view,
        seats,
        *clock,
    )
