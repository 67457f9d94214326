"""While a round is played: the clock, extra time, calls for a referee, and results on paper."""

from collections.abc import Sequence

from events.commands import confirmations, matches
from events.commands.club_writer import ClubTransaction
from events.commands.judging import append_at_the_desk
from events.match.errors import Malformed
from events.match.play import Event, Result
from events.match.review import Undo
from events.match.values import Score
from events.messages import say
from events.refusals import Conflict, NotFound
from events.stamps import now
from events.tournament.day import Round, Tournament
from events.tournament.decisions import Called, ClockSet, Extended


def _round(tournament: Tournament, number: int | None = None) -> Round:
    """The latest by default."""
    if not tournament.rounds or (number or 0) > len(tournament.rounds):
        raise Conflict(say("That round has not begun."))
    return tournament.rounds[(number or 0) - 1]


def _match_at(tournament: Tournament, table: int, round: int | None) -> str:
    if table > len(found := _round(tournament, round).matches):
        raise NotFound(say("That round has tables 1 to {tables}.", tables=len(found)))
    return found[table - 1]


def set_clock(desk: ClubTransaction, tournament: Tournament, running: bool) -> None:
    if running != bool(_round(tournament).running_since):
        desk.record(ClockSet(league=tournament.id, running=running, time=now()))


def extend(
    desk: ClubTransaction,
    tournament: Tournament,
    table: int,
    minutes: int,
    round: int | None = None,
) -> None:
    match_id = _match_at(tournament, table, round)
    if minutes != tournament.extra_minutes.get(match_id, 0):
        desk.record(Extended(league=tournament.id, match=match_id, minutes=minutes))


def call(desk: ClubTransaction, match_id: str, waiting: bool) -> None:
    matches.require(desk.connection, desk.club_id, match_id)
    if not (tournament := desk.book.tournament_of.get(match_id)):
        raise Conflict(say("This match is in no tournament, so there is no desk to call."))
    if waiting != (match_id in tournament.calls):
        desk.record(Called(league=tournament.id, match=match_id, waiting=waiting))


def answer(
    desk: ClubTransaction, tournament: Tournament, table: int, round: int | None = None
) -> None:
    call(desk, _match_at(tournament, table, round), waiting=False)


def enter_result(
    desk: ClubTransaction,
    tournament: Tournament,
    table: int,
    round: int | None = None,
    places: Sequence[int | None] = (),
    scores: Sequence[Score | None] = (),
    signed: bool = True,
    correction: bool = False,
) -> None:
    """Places and scores are by seat, as on the slip. A `signed` slip confirms the result."""
    match = matches.load(desk.connection, match_id := _match_at(tournament, table, round))
    seated = match.roster.players
    if {len(places), len(scores)} - {0} != {len(seated)}:
        raise Malformed(
            say(
                "Table {table} has {seats} seats. Give a number for each.",
                table=table,
                seats=len(seated),
            )
        )
    if (given := list(filter(None, places))) and (min(given) > 1 or max(given) > len(seated)):
        raise Malformed(
            say(
                "Places at this table go from 1 to {seats}. If these are scores, say so.",
                seats=len(seated),
            )
        )
    result = Result(
        places={p: place for p, place in zip(seated, places, strict=False) if place},
        scores={p: score for p, score in zip(seated, scores, strict=False) if score is not None},
    )
    result.fit(match.roster)
    events: list[Event] = [] if match.replay.result == result else [result]
    if events and match.replay.result:
        if not correction:
            raise Conflict(
                say("Table {table} has another result. Enter this as a correction.", table=table)
            )
        events.insert(0, Undo(event=match.log.latest))
    append_at_the_desk(desk, match_id, match, events)
    for player in seated if signed else ():
        confirmations.confirm(
            desk.connection, desk.recorder, match_id, player.label, len(match.events)
        )
