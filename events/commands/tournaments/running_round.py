"""While a round is played: the clock, extra time, calls for a referee, and results on paper."""

from collections.abc import Sequence
from typing import TypeVar

from events.club.permissions import require_no_bye
from events.commands.dealing import closing
from events.commands.matches import confirmations, results
from events.match.basis import Source, source_of, walkovers
from events.match.corrections.mending import already_gives, require_a_ranking
from events.match.play import Result
from events.match.values import Score, Text
from events.refusals import Conflict, Malformed, NotFound
from events.stamps import steady_now
from events.store.transaction import ClubTransaction
from events.tournament.day import Round, Tournament
from events.tournament.decisions import Called, ClockSet, Extended

T = TypeVar("T")


def _round(tournament: Tournament, number: int | None = None) -> Round:
    if not tournament.rounds or (number or 0) > len(tournament.rounds):
        raise Conflict("That round has not begun.")
    return tournament.rounds[(number or 0) - 1]


def _match_at(tournament: Tournament, table: int, round: int | None) -> str:
    if table > len(found := _round(tournament, round).matches):
        raise NotFound("That round has tables 1 to {tables}.", tables=len(found))
    return found[table - 1]


def set_clock(transaction: ClubTransaction, tournament: Tournament, running: bool) -> None:
    """Starts or pauses the round's clock."""
    if running != bool(_round(tournament).running_since):
        transaction.record(ClockSet(league=tournament.id, running=running, time=steady_now()))


def extend(
    transaction: ClubTransaction,
    tournament: Tournament,
    table: int,
    minutes: int,
    round: int | None = None,
) -> None:
    """Gives a table extra time."""
    match_id = _match_at(tournament, table, round)
    if minutes != tournament.extra_minutes.get(match_id, 0):
        transaction.record(Extended(league=tournament.id, match=match_id, minutes=minutes))


def call(
    transaction: ClubTransaction, match_id: str, waiting: bool, answered: bool = False
) -> None:
    match_id = transaction.club.standing(transaction.require_match(match_id).id)
    if not (tournament := transaction.club.tournament_of.get(match_id)):
        raise Conflict("This match is in no tournament, so there is no desk to call.")
    if waiting != (match_id in tournament.calls):
        transaction.record(
            Called(league=tournament.id, match=match_id, waiting=waiting, answered=answered)
        )


def answer(
    transaction: ClubTransaction, tournament: Tournament, table: int, round: int | None = None
) -> None:
    """Answers a table's call."""
    call(transaction, _match_at(tournament, table, round), waiting=False, answered=True)


def enter_result(
    transaction: ClubTransaction,
    tournament: Tournament,
    table: int,
    round: int | None = None,
    places: Sequence[int | None] = (),
    scores: Sequence[Score | None] = (),
    signed: bool | None = None,
    correction: bool = False,
    reason: Text | None = None,
) -> None:
    """Enters a result from paper, with its places or scores by seat.

    A `signed` slip confirms the result. A first slip counts as signed, and a correction does not.
    """
    stored = transaction.open(_match_at(tournament, table, round))
    require_no_bye(transaction.club, stored.id)
    seated = stored.match.roster.players
    seats = seats_at(tournament, table, round)
    places, scores = (
        _of_those_seated(table, seats, places),
        _of_those_seated(table, seats, scores),
    )
    if (given := list(filter(None, places))) and (min(given) > 1 or max(given) > len(seated)):
        raise Malformed(
            "Places at this table go from 1 to {seats}. If these are scores, say so.",
            seats=len(seated),
        )
    if not any(places) and all(score is None for score in scores):
        raise Malformed("Every seat is blank. Give a place or a score for those who played.")
    result = Result(
        places={p: place for p, place in zip(seated, places, strict=False) if place},
        scores={p: score for p, score in zip(seated, scores, strict=False) if score is not None},
    )
    require_a_ranking(result.places)
    with results.mending(transaction, stored, reason or Text("From the paper slip")) as work:
        source, why = source_of(report := work.report)
        stands = source in (Source.RULING, Source.REMOVED) or report.has_a_result
        if stands and not (correction or walkovers(report) or already_gives(report, result)):
            raise Conflict(
                "Table {table} has another result. {why} To change it, enter a correction.",
                table=table,
                why=why,
            )
        results.set_result(transaction, stored.id, work, result)
    closing.close_ended(transaction, [stored.id], is_reported=True)
    if signed or (signed is None and not correction):
        confirmations.confirm_for(transaction, stored.id, work.report, seated)


def seats_at(tournament: Tournament, table: int, round: int | None) -> list[str | None]:
    _match_at(tournament, table, round)
    return _round(tournament, round).seats_at(table)


def _of_those_seated(
    table: int, seats: Sequence[str | None], given: Sequence[T | None]
) -> Sequence[T | None]:
    """Leaves out vacant seats. A list without them is clear only if it has no blank."""
    if not given or (len(given) == sum(map(bool, seats)) and None not in given):
        return given
    if len(given) != len(seats):
        raise Malformed(
            "Table {table} has {seats} seats. Give a number for each.",
            table=table,
            seats=len(seats),
        )
    for number, (entry, value) in enumerate(zip(seats, given, strict=True), 1):
        if not entry and value is not None:
            raise Malformed(
                "Seat {seat} of table {table} is empty. "
                "Leave it blank, or first seat whoever sat there.",
                seat=number,
                table=table,
            )
    return [value for entry, value in zip(seats, given, strict=True) if entry]
