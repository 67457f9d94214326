"""Mending the seats of a round that has begun, at tables where nothing has been recorded yet."""

from collections.abc import Sequence

from events.commands.matches import results
from events.commands.tournaments import people, rounds
from events.games import game_called
from events.match.basis import walkovers
from events.match.report import Report
from events.match.values import Text
from events.refusals import Conflict, NotFound
from events.store.transaction import ClubTransaction
from events.tournament.day import Round, Tournament
from events.tournament.decisions import Reseated


def swap(transaction: ClubTransaction, tournament: Tournament, one: str, other: str) -> None:
    """Swaps two seats, in the round that is waiting to begin or else in the one under way."""
    if tournament.waiting or not tournament.rounds:
        return rounds.swap(transaction, tournament, one, other)
    round = tournament.rounds[-1]
    first, second = (people.entry_called(transaction, tournament, name) for name in (one, other))
    if first is second or not all(e.present and e.id in round.entries for e in (first, second)):
        raise Conflict("Choose two different players who are seated in this round.")
    trade = {first.id: second.id, second.id: first.id}
    return _reseat(
        transaction, tournament, round, [[trade.get(e, e) for e in t] for t in round.tables]
    )


def move(transaction: ClubTransaction, tournament: Tournament, player: str, table: int) -> None:
    """Gives a table's last seat in the round under way to someone who sat elsewhere or nowhere."""
    if tournament.waiting or not tournament.rounds:
        raise Conflict("No round is under way. Swap seats, or seat the round again.")
    round, entry = tournament.rounds[-1], people.entry_called(transaction, tournament, player)
    if table > len(round.tables):
        raise NotFound("That round has tables 1 to {tables}.", tables=len(round.tables))
    if not entry.present:
        raise Conflict("That player is not here. Check them in, or reverse their leaving.")
    if round.seated.final and not any(entry.id in seats for seats in round.seated.tables):
        raise Conflict("Only those who made the cut can sit in the final.")
    if entry.id not in round.tables[table - 1]:
        tables = [[other for other in seats if other != entry.id] for seats in round.tables]
        tables[table - 1].append(entry.id)
        _reseat(transaction, tournament, round, tables)


def _reseat(
    transaction: ClubTransaction, tournament: Tournament, round: Round, wanted: Sequence[list[str]]
) -> None:
    tables, match_ids = list(round.tables), list(round.matches)
    sizes = game_called(tournament.plan.game).players
    for index in (n for n, seats in enumerate(wanted) if seats != round.tables[n]):
        tables[index] = [entry for entry in wanted[index] if tournament.entries[entry].present]
        if not max(2, sizes.start) <= len(tables[index]) < sizes.stop:
            raise Conflict(
                "That would leave table {table} with {count} players. Swap two players instead.",
                table=index + 1,
                count=len(tables[index]),
            )
        match = (old := transaction.stored_match(match_ids[index])).match
        by_walkover = walkovers(Report(match))
        if any(number != 1 and number not in by_walkover for number, _ in match.log.in_order()):
            raise Conflict("Play is recorded at table {table}. Undo that first.", table=index + 1)
        [match_ids[index]] = rounds.start_matches(transaction, tournament, [tables[index]])
        results.supersede(transaction, old, match_ids[index], Text("The seats were mended"))
    transaction.record(
        Reseated(league=tournament.id, tables=tuple(map(tuple, tables)), matches=tuple(match_ids))
    )
