"""Running a tournament: its plan, and each decision of the day with who may make it."""

from collections.abc import Callable, Hashable, Sequence
from typing import Any

from marshmallow import Schema

from events.club.roles import Role
from events.commands.club import publishing
from events.commands.leagues import leagues
from events.commands.players import players
from events.commands.players.players import ClubPlayer
from events.commands.tournaments import people, plans, reseating, rounds, running_round, sealing
from events.commands.tournaments.sittings import SittingState
from events.refusals import Conflict
from events.store.repository import Repository
from events.tournament.day import Tournament
from events.tournament.decisions import Change
from projections.tournaments import displays
from service.application.club.players import to_choose_from
from service.application.tournaments import tournament_inputs as inputs
from service.application.tournaments.tournament_answers import RoundJson, TournamentJson
from service.application.tournaments.tournament_view import TournamentView, Whereabouts, missing_at
from service.application.use_case import UseCase, use_case
from service.auth import seats, tokens
from service.auth.access import Caller


def _seats_in(day: Tournament) -> dict[str, tuple[str, int]]:
    """Gives each entry's match and index in the latest round, if its tables are dealt."""
    latest = day.rounds[-1:] if day.plan.dealt else ()
    tables = (pair for one in latest for pair in zip(one.matches, one.tables, strict=True))
    return {entry: (id, index) for id, table in tables for index, entry in enumerate(table)}


def _decision(role: Role, takes: type[Schema], decide: Callable[..., None]) -> UseCase[..., None]:
    def run(caller: Caller, /, league_id: str, **given: Any) -> None:
        find = plans.get if decide is sealing.reopen else plans.unsealed
        with caller.deciding() as transaction:
            earlier = set(superseded := transaction.club.superseded)
            day = find(transaction.club, league_id)
            was = _seats_in(day)
            decide(transaction, day, **given)
            replaced = superseded.keys() - earlier
            for match_id in replaced:  # A printed slip goes on working.
                tokens.carry_links(transaction.connection, match_id, superseded[match_id])
            now = _seats_in(transaction.club.tournaments[day.id]) if replaced else {}
            for entry, seat in was.items():  # So does a seat's link, for the same player.
                if entry in now and seat[0] in replaced:
                    seats.carry(transaction.connection, seat, now[entry])

    run.__doc__ = decide.__doc__
    return use_case(role, takes)(run)


DECISIONS = {
    "people": _decision(Role.ORGANISER, inputs.PeopleSchema, people.change),
    "reversal": _decision(Role.ORGANISER, inputs.ReversalSchema, people.reverse),
    "fixed-table": _decision(Role.ORGANISER, inputs.FixedTableSchema, people.fix_table),
    "sitting-out": _decision(Role.ORGANISER, inputs.SittingOutSchema, people.sit_out),
    "apart": _decision(Role.ORGANISER, inputs.ApartSchema, people.keep_apart),
    "seating": _decision(Role.ORGANISER, inputs.SeatingSchema, rounds.seat),
    "cut": _decision(Role.ORGANISER, inputs.CutSchema, rounds.cut),
    "swap": _decision(Role.ORGANISER, inputs.SwapSchema, reseating.swap),
    "move": _decision(Role.ORGANISER, inputs.MoveSchema, reseating.move),
    "discard": _decision(Role.ORGANISER, inputs.NothingSchema, rounds.discard),
    "start": _decision(Role.ORGANISER, inputs.NothingSchema, rounds.begin),
    "clock": _decision(Role.REFEREE, inputs.ClockSchema, running_round.set_clock),
    "extra-time": _decision(Role.REFEREE, inputs.ExtraTimeSchema, running_round.extend),
    "answer": _decision(Role.REFEREE, inputs.AtTableSchema, running_round.answer),
    "result": _decision(Role.REFEREE, inputs.SlipSchema, running_round.enter_result),
    "seal": _decision(Role.ORGANISER, inputs.NothingSchema, sealing.seal),
    "reopening": _decision(Role.ORGANISER, inputs.ReopeningSchema, sealing.reopen),
}
"""The use cases of a tournament's day, by the last word of their routes."""


@use_case(Role.ORGANISER, inputs.PlanSchema)
def found(caller: Caller, /, published: bool = False, **plan: Any) -> str:
    """Plans a tournament."""
    with caller.deciding() as transaction:
        tournament = plans.found(transaction, **plan)
        publishing.publish_league(transaction, tournament.id, published)
    return tournament.id


@use_case(Role.ORGANISER, inputs.PlanChangesSchema)
def change(
    caller: Caller, /, league_id: str, published: bool | None = None, **changes: Any
) -> None:
    """Changes some of the plan, or publishes the tournament."""
    with caller.deciding() as transaction:
        plans.change(transaction, plans.get(transaction.club, league_id), **changes)
        publishing.publish_league(transaction, league_id, published)


@use_case(Role.ORGANISER)
def enter(
    caller: Caller, league_id: str, names: Sequence[str], change: Change = Change.ENTRY
) -> None:
    with caller.deciding() as transaction:
        people.change(transaction, plans.unsealed(transaction.club, league_id), change, names)


@use_case(Role.VIEWER, inputs.OwnEntrySchema)
def enter_oneself(caller: Caller, league_id: str, change: str) -> None:
    with caller.deciding() as transaction:
        tournament = plans.unsealed(transaction.club, league_id)
        if not caller.player_id:
            raise Conflict("This phone is linked to no player. Scan the club's code first.")
        people.by_themselves(transaction, tournament, caller.player_id, Change(change))


@use_case(Role.SCORER, or_a_seat=True)
def call(caller: Caller, match_id: str, waiting: bool) -> None:
    with caller.deciding() as transaction:
        running_round.call(transaction, match_id, waiting)


@use_case(Caller.readable_league)
def view(caller: Caller, league_id: str, in_full: bool = False) -> TournamentView:
    with caller.tablelog.database.snapshot() as connection:
        record = leagues.find(connection, league_id)  # The caller may just have published it.
        assert record
        return TournamentView(Repository(connection, record.club_id), record, in_full)


@use_case(Caller.readable_league)
def read(caller: Caller, league_id: str) -> TournamentJson:
    """Reads a tournament: its people, tables, standings, cut and final table."""
    return view(caller, league_id, in_full=True).as_json()


@use_case(Caller.readable_league)
def revision(caller: Caller, league_id: str) -> Hashable:
    """Gives what changes whenever the tournament may read differently."""
    with caller.reading_league(league_id) as repo:
        display = displays.read(repo, day := plans.get(repo.club, league_id))
        missing = tuple(missing_at(repo, day).items())
    waiting = (
        one for one in display["tables"].values() if one["progress"] == SittingState.SUBMITTED
    )
    states = tuple(displays.state_of(table, day) for table in waiting)
    return repo.club.revision, display["revision"], states, missing


@use_case(Role.REFEREE)
def own_view(caller: Caller, league_id: str) -> TournamentView:
    """Views one of the caller's own club. Another club's referee has no desk there."""
    plans.get(caller.club(), league_id)
    return view(caller, league_id)


@use_case(Role.ORGANISER)
def not_entered(caller: Caller, league_id: str) -> list[ClubPlayer]:
    club = caller.club()
    taken = set(map(club.person, plans.get(club, league_id).entry_of))
    return [one for one in to_choose_from(caller) if one.id not in taken]


@use_case(Role.REFEREE)
def calling_tables(caller: Caller) -> list[Whereabouts]:
    club = caller.club()
    running = (one for id, one in club.tournaments.items() if not (one.seal or id in club.archived))
    return [
        Whereabouts.of(club, id) for one in running for id in one.calls if id in club.tournament_of
    ]


@use_case(Caller.readable_match)
def whereabouts(caller: Caller, match_id: str) -> Whereabouts | None:
    """Finds a match's table. A match can be public while its tournament is not."""
    with caller.reading_match(match_id) as repo:
        club = repo.club
    return Whereabouts.known_to(caller, club, match_id)


@use_case(Role.REFEREE)
def slips(caller: Caller, league_id: str) -> tuple[TournamentView, RoundJson, list[str]]:
    """Gives the latest round that has begun, with one more link for each table."""
    day = own_view(caller, league_id)
    if not (round := next((one for one in reversed(day.rounds) if one["begun"]), None)):
        raise Conflict("That round has not begun.")
    names = {table["match"]: f"R{round['round']} T{table['table']}" for table in round["tables"]}
    with caller.writing() as connection:
        links = [tokens.link_table(connection, caller.holder, *table) for table in names.items()]
    return day, round, links


@use_case(Role.REFEREE)
def names_on_a_slip(
    caller: Caller, league_id: str, table: int, round: int | None
) -> tuple[list[tuple[str, bool] | None], bool]:
    """Names who has each seat and whether they are a no-show, and says if the seats were mended."""
    with caller.reading() as repo:
        day, names = plans.get(club := repo.club, league_id), players.told_apart(repo)
    seats, played = running_round.seats_at(day, table, round), day.rounds[(round or 0) - 1]
    who = {
        id: (
            names[club.person(day.entries[id].player)],
            (played.matches[table - 1], n) in club.absent,
        )
        for n, id in enumerate(played.tables[table - 1])
    }
    return [who.get(id or "") for id in seats], played.is_mended(table)
