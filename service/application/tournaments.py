"""Running a tournament: its plan, and each decision of the day with who may make it."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from marshmallow import Schema

from events.club.events import ClubEvent
from events.club.reasons import as_shown
from events.club.roles import Recorder, Role
from events.commands import club_states, clubs, leagues, publishing
from events.commands.clubs import Club
from events.commands.players import ClubPlayer
from events.commands.tournaments import (
    people,
    plans,
    reseating,
    rounds,
    running_round,
    sealing,
    sittings,
)
from events.messages import Json, say
from events.refusals import Conflict
from events.stamps import as_datetime
from events.store import log
from events.tournament.decisions import Change
from service.application.players import to_choose_from
from service.application.tournament_inputs import (
    AtTableSchema,
    ClockSchema,
    CutSchema,
    ExtraTimeSchema,
    FixedTableSchema,
    MoveSchema,
    NothingSchema,
    OwnEntrySchema,
    PeopleSchema,
    PlanChangesSchema,
    PlanSchema,
    ReopeningSchema,
    ReversalSchema,
    SeatingSchema,
    SlipSchema,
    SwapSchema,
)
from service.application.tournament_view import TournamentView
from service.application.use_case import UseCase, use_case
from service.auth import tokens
from service.auth.access import Caller
from service.wiring import Tablelog


@dataclass(frozen=True, slots=True)
class Command:
    name: str
    role: Role
    schema: type[Schema]
    decide: Callable[..., None]
    about: str

    def run(self, tablelog: Tablelog, recorder: Recorder, id: str, given: dict[str, Any]) -> None:
        find = plans.get if self.decide is sealing.reopen else plans.unsealed
        with tablelog.clerk.open(recorder) as desk:
            earlier = set(desk.book.superseded)
            self.decide(desk, find(desk.book, id), **given)
            for match_id in (
                desk.book.superseded.keys() - earlier
            ):  # A printed slip goes on working.
                tokens.carry_links(desk.connection, match_id, desk.book.superseded[match_id])

    @property
    def use_case(self) -> UseCase[..., None]:
        def run(caller: Caller, league_id: str, **given: Any) -> None:
            self.run(caller.tablelog, caller.holder.recorder, league_id, given)

        return UseCase(run, self.role, self.schema)


_ORGANISER, _REFEREE = Role.ORGANISER, Role.REFEREE

COMMANDS = (
    Command("people", _ORGANISER, PeopleSchema, people.change, "Enter, check in, or drop players"),
    Command("reversal", _ORGANISER, ReversalSchema, people.reverse, "Reverse a player's change"),
    Command(
        "fixed-table", _ORGANISER, FixedTableSchema, people.fix_table, "Keep a player at one table"
    ),
    Command("seating", _ORGANISER, SeatingSchema, rounds.seat, "Seat the next round"),
    Command("cut", _ORGANISER, CutSchema, rounds.cut, "Seat the final tables"),
    Command("swap", _ORGANISER, SwapSchema, reseating.swap, "Swap two seats"),
    Command(
        "move",
        _ORGANISER,
        MoveSchema,
        reseating.move,
        "Seat someone at a table of the round under way",
    ),
    Command("discard", _ORGANISER, NothingSchema, rounds.discard, "Drop a round before it begins"),
    Command("start", _ORGANISER, NothingSchema, rounds.begin, "Begin the seated round"),
    Command(
        "clock", _REFEREE, ClockSchema, running_round.set_clock, "Start or pause the round's clock"
    ),
    Command(
        "extra-time", _REFEREE, ExtraTimeSchema, running_round.extend, "Give a table extra time"
    ),
    Command("answer", _REFEREE, AtTableSchema, running_round.answer, "Answer a table's call"),
    Command(
        "result", _REFEREE, SlipSchema, running_round.enter_result, "Enter a result from paper"
    ),
    Command("seal", _ORGANISER, NothingSchema, sealing.seal, "Finalise and seal the tournament"),
    Command("reopening", _ORGANISER, ReopeningSchema, sealing.reopen, "Reopen a sealed tournament"),
)


@use_case(_ORGANISER, PlanSchema)
def found(caller: Caller, /, published: bool = False, **plan: Any) -> str:
    with caller.deciding() as desk:
        tournament = plans.found(desk, **plan)
        publishing.publish_league(desk, tournament.id, published)
    return tournament.id


@use_case(_ORGANISER, PlanChangesSchema)
def change(
    caller: Caller, /, league_id: str, published: bool | None = None, **changes: Any
) -> None:
    with caller.deciding() as desk:
        plans.change(desk, plans.get(desk.book, league_id), **changes)
        publishing.publish_league(desk, league_id, published)


@use_case(_ORGANISER)
def enter(
    caller: Caller, league_id: str, names: Sequence[str], change: Change = Change.ENTRY
) -> None:
    with caller.deciding() as desk:
        people.change(desk, plans.unsealed(desk.book, league_id), change, names)


@use_case(Role.VIEWER, OwnEntrySchema)
def enter_oneself(caller: Caller, league_id: str, change: str) -> None:
    with caller.deciding() as desk:
        tournament = plans.unsealed(desk.book, league_id)
        if not caller.player_id:
            raise Conflict(say("This phone is linked to no player. Scan the club's code first."))
        people.by_themselves(desk, tournament, caller.player_id, Change(change))


@use_case(Role.SCORER)
def call(caller: Caller, match_id: str, waiting: bool) -> None:
    with caller.deciding() as desk:
        running_round.call(desk, match_id, waiting)


@use_case(Caller.readable_league)
def view(caller: Caller, league_id: str, recorders: bool = False) -> TournamentView:
    with caller.tablelog.database.snapshot() as connection:
        record = leagues.find(connection, league_id)  # The caller may just have published it.
        assert record
        return TournamentView(connection, record, recorders)


@use_case(Caller.readable_league)
def revision(caller: Caller, league_id: str) -> Hashable:
    """It changes whenever the tournament may read differently."""
    club_id = caller.readable_league(league_id).club_id
    with caller.reading() as connection:
        mark = log.last_own(connection, club_id)
        tournament = plans.get(club_states.marked(connection, club_id, mark), league_id)
        return mark, tuple(table.revision for table in sittings.sittings(connection, tournament))


@use_case(_REFEREE)
def own_view(caller: Caller, league_id: str) -> TournamentView:
    """Another club's referee may read a published tournament, but has no desk there."""
    with caller.reading() as connection:
        plans.get(club_states.read(connection, caller.club_id), league_id)
    return view(caller, league_id)


@use_case(_ORGANISER)
def not_entered(caller: Caller, league_id: str) -> list[ClubPlayer]:
    with caller.reading() as connection:
        book = club_states.read(connection, caller.club_id)
    taken = set(map(book.person, plans.get(book, league_id).entry_of))
    return [one for one in to_choose_from(caller) if one.id not in taken]


@use_case(Caller.readable_league)
def history(caller: Caller, league_id: str) -> tuple[Club, list[tuple[datetime, ClubEvent]]]:
    """The club that ran it, and each decision with its time."""
    club_id = caller.readable_league(league_id).club_id
    with caller.reading() as connection:
        club, recorded = clubs.get(connection, club_id), club_states.recorded(connection, club_id)
        book = club_states.read(connection, club_id)
    own = (leaf for leaf in recorded if book.league_of(leaf.event) == league_id)
    official = caller.is_an_official(club_id)
    return club, [(as_datetime(leaf.time), as_shown(leaf.event, official)) for leaf in own]


@use_case(_REFEREE)
def slips(caller: Caller, league_id: str) -> tuple[TournamentView, Json, list[str]]:
    """The latest round that has begun, and a new link for each table. Earlier links still work."""
    day = own_view(caller, league_id)
    if not (round := next((one for one in reversed(day.rounds) if one["begun"]), None)):
        raise Conflict(say("That round has not begun."))
    names = {table["match"]: f"R{round['round']} T{table['table']}" for table in round["tables"]}
    with caller.writing() as connection:
        links = [tokens.link_table(connection, caller.holder, *table) for table in names.items()]
    return day, round, links
