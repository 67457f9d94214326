"""Mending the seats of a round that has begun. Each seat keeps its number, as on the slip."""

from collections.abc import Mapping, Sequence

from events.commands.matches import results
from events.commands.tournaments import people, rounds
from events.games import game_called
from events.match.basis import walkovers
from events.match.play import Result, Start, Stop
from events.match.ranking import Line
from events.match.report import Report, Status
from events.match.values import Choice, Score, Text
from events.messages import say
from events.refusals import Conflict, Malformed, NotFound
from events.store.transaction import ClubTransaction
from events.tournament.day import Round, Tournament, numbers_of
from events.tournament.decisions import Reseated

Seats = Sequence[str | None]

_MENDED = Text("The seats were mended")


class AfterASlip(Choice):
    """What becomes of the result of a table whose seats are mended."""

    TAKE_BACK = "take_back"
    KEEP_PLACES = "keep_places"


def swap(
    transaction: ClubTransaction,
    tournament: Tournament,
    one: str,
    other: str,
    slip: str | None = None,
) -> None:
    """Swaps two seats, in the round that is waiting to begin or else in the one under way."""
    if tournament.waiting or not tournament.rounds:
        return rounds.swap(transaction, tournament, one, other)
    round = tournament.rounds[-1]
    first, second = (people.entry_called(transaction, tournament, name) for name in (one, other))
    if first is second or not all(e.present and e.id in round.entries for e in (first, second)):
        raise Conflict("Choose two different players who are seated in this round.")
    rounds.require_the_same_stake(round, first.id, second.id)
    trade: Mapping[str | None, str] = {first.id: second.id, second.id: first.id}
    wanted = [[trade.get(entry, entry) for entry in seats] for seats in _seats_of(round)]
    return _reseat(transaction, tournament, wanted, slip)


def move(
    transaction: ClubTransaction,
    tournament: Tournament,
    player: str,
    table: int,
    seat: int | None = None,
    slip: str | None = None,
) -> None:
    """Seats someone in the round under way, in a seat that was given up or else in a new one."""
    if tournament.waiting or not tournament.rounds:
        raise Conflict("No round is under way. Swap seats, or seat the round again.")
    round, entry = tournament.rounds[-1], people.entry_called(transaction, tournament, player)
    if table > len(round.tables):
        raise NotFound("That round has tables 1 to {tables}.", tables=len(round.tables))
    if not entry.present:
        raise Conflict("That player is not here. Check them in, or reverse their leaving.")
    if round.seated.final and not any(entry.id in seats for seats in round.seated.tables):
        raise Conflict("Only those who made the cut can sit in the final.")
    rounds.require_the_same_stake(round, entry.id, *round.tables[table - 1])
    if entry.id not in round.tables[table - 1]:
        wanted = [[None if e == entry.id else e for e in seats] for seats in _seats_of(round)]
        number = _free_seat(tournament, wanted[table - 1], seat)
        wanted[table - 1][number - 1 : number] = [entry.id]
        _reseat(transaction, tournament, wanted, slip)


def _seats_of(round: Round) -> list[list[str | None]]:
    return [round.seats_at(table) for table in range(1, len(round.tables) + 1)]


def _free_seat(tournament: Tournament, seats: Seats, asked: int | None) -> int:
    free = [n for n, id in enumerate(seats, 1) if not (id and tournament.entries[id].present)]
    offered = [*free, len(seats) + 1]
    if asked in offered or (asked is None and len(free) < 2):
        return asked or offered[0]
    raise Malformed("Say which line of the slip they take: {seats}.", "seat", seats=offered)


def _reseat(
    transaction: ClubTransaction, tournament: Tournament, wanted: Sequence[Seats], slip: str | None
) -> None:
    round = tournament.rounds[-1]
    tables, match_ids = _seats_of(round), list(round.matches)
    for index in (n for n, seats in enumerate(wanted) if seats != tables[n]):
        old = transaction.stored_match(match_ids[index])
        placed = _results_to_keep(Report(old.match), index + 1, tables[index], slip)
        tables[index] = [
            id if id and (tournament.entries[id].present or number in placed) else None
            for number, id in enumerate(wanted[index], 1)
        ]
        staying = list(filter(None, tables[index]))
        if not (round.is_a_bye(index + 1) and len(staying) == 1):
            _require_enough(tournament, index + 1, staying)
        [match_ids[index]] = rounds.start_matches(transaction, tournament, [staying])
        results.supersede(transaction, old, match_ids[index], _MENDED)
        if placed:
            _enter_again(transaction, match_ids[index], tables[index], placed)
    vacant = tuple(tuple(n for n, id in enumerate(seats, 1) if not id) for seats in tables)
    transaction.record(
        Reseated(
            league=tournament.id,
            tables=tuple(tuple(filter(None, seats)) for seats in tables),
            matches=tuple(match_ids),
            vacant=vacant if any(vacant) else (),
        )
    )


def _require_enough(tournament: Tournament, table: int, entries: Sequence[str]) -> None:
    sizes = game_called(tournament.plan.game).players
    if not max(2, sizes.start) <= len(entries) < sizes.stop:
        raise Conflict(
            "That would leave table {table} with {count} players. Swap two players instead.",
            table=table,
            count=len(entries),
        )


def _results_to_keep(report: Report, table: int, seats: Seats, slip: str | None) -> dict[int, Line]:
    """Gives the lines that go into the new match, by seat. It refuses to lose anything unasked."""
    if report.open_disputes:
        raise Conflict("Table {table} has an open dispute. Rule on it first.", table=table)
    if report.status is Status.ANNULLED:
        return {}
    plays = [
        play for number, play in report.match.log.in_order() if number not in walkovers(report)
    ]
    if not all(isinstance(play, Start | Result | Stop) for play in plays):
        raise Conflict(
            "Play is recorded at table {table}. Remove its match, mend the seats, "
            "and then enter its slip.",
            table=table,
        )
    if walkovers(report) or not report.has_a_result or slip == AfterASlip.TAKE_BACK:
        return {}
    if not slip:
        raise Conflict(
            'Table {table} has a result. Send "slip": "take_back", or "keep_places" with a swap.',
            table=table,
            on_a_page=say("Table {table} has a result. Choose what becomes of it."),
        )
    numbers, gone = numbers_of(seats), report.forfeited
    lines = (line for line in report.scoreboard if line.place and line.player not in gone)
    return {numbers[line.player.index]: line for line in lines}


def _enter_again(
    transaction: ClubTransaction, match_id: str, seats: Seats, placed: Mapping[int, Line]
) -> None:
    new = transaction.stored_match(match_id)
    seated = zip(new.match.roster.players, numbers_of(seats), strict=True)
    lines = {player: placed[number] for player, number in seated if number in placed}
    places = {player: line.place for player, line in lines.items() if line.place}
    scores = {p: Score(line.score) for p, line in lines.items() if line.score is not None}
    with results.mending(transaction, new, _MENDED) as work:
        work.set_result(Result(places=places, scores=scores))
