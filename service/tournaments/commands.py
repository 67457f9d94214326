"""Each decision that can be made in a tournament, with who may make it."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from marshmallow import Schema

from events.store.roles import Recorder, Role
from events.store.tournaments import floor, people, plans, rounds, seals
from service.tournaments.schemas import (
    AtTableSchema,
    ClockSchema,
    CutSchema,
    ExtraTimeSchema,
    NothingSchema,
    PeopleSchema,
    ReopeningSchema,
    ReversalSchema,
    SeatingSchema,
    SlipSchema,
    SwapSchema,
)
from service.wiring import Tablelog


@dataclass(frozen=True, slots=True)
class Command:
    name: str
    role: Role
    schema: type[Schema]
    decide: Callable[..., None]
    about: str

    def run(self, tablelog: Tablelog, recorder: Recorder, id: str, given: dict[str, Any]) -> None:
        find = plans.get if self.decide is seals.reopen else plans.unsealed
        with tablelog.clerk.open(recorder) as desk:
            self.decide(desk, find(desk.book, id), **given)


_ORGANISER, _REFEREE = Role.ORGANISER, Role.REFEREE

COMMANDS = (
    Command("people", _ORGANISER, PeopleSchema, people.change, "Enter, check in, or drop players"),
    Command("reversal", _ORGANISER, ReversalSchema, people.reverse, "Reverse a player's change"),
    Command("seating", _ORGANISER, SeatingSchema, rounds.seat, "Seat the next round"),
    Command("cut", _ORGANISER, CutSchema, rounds.cut, "Seat the final tables"),
    Command("swap", _ORGANISER, SwapSchema, rounds.swap, "Swap two seats before a round begins"),
    Command("discard", _ORGANISER, NothingSchema, rounds.discard, "Drop a round before it begins"),
    Command("start", _ORGANISER, NothingSchema, rounds.begin, "Begin the seated round"),
    Command("clock", _REFEREE, ClockSchema, floor.set_clock, "Start or pause the round's clock"),
    Command("extra-time", _REFEREE, ExtraTimeSchema, floor.extend, "Give a table extra time"),
    Command("answer", _REFEREE, AtTableSchema, floor.answer, "Answer a table's call"),
    Command("result", _REFEREE, SlipSchema, floor.enter_result, "Enter a result from paper"),
    Command("seal", _ORGANISER, NothingSchema, seals.seal, "Finalise and seal the tournament"),
    Command("reopening", _ORGANISER, ReopeningSchema, seals.reopen, "Reopen a sealed tournament"),
)
