"""From the standings to a round's tables. The desk and `tablelog verify` both use this."""

from collections.abc import Sequence

from events.games import game_called
from events.tournament.day import Entry, Round, Tournament
from events.tournament.decisions import Planned
from events.tournament.seating import METHOD, Seating, in_order, seat, tables_for


def tables_needed(game: str, players: int, table_size: int) -> int:
    # Nobody gets a bye: an odd field of pairs has one table of three.
    fewest = max(2, game_called(game).players.start)
    return min(tables_for(players, table_size), players // fewest)


def draw(
    plan: Planned,
    by_standing: Sequence[Entry],
    earlier: Sequence[Round],
    final: bool = False,
    method: int = METHOD,
) -> list[list[str]]:
    """Draws a round after any cut. At a final table the better qualifier sits first."""
    tables = tables_needed(plan.game, len(by_standing), plan.table_size)
    if final:
        return in_order([entry.id for entry in by_standing], tables)
    if plan.seating is Seating.MIXED:
        by_standing = sorted(by_standing, key=lambda entry: entry.number)
    field = [entry.id for entry in by_standing]
    before = [round.tables for round in earlier]
    return seat(field, before, tables, plan.seating, plan.seed, plan.rounds, method)


def can_be_drawn_again(tournament: Tournament, round: Round) -> bool:
    seated, earlier = round.seated, tournament.rounds[: round.number - 1]
    size = sum(map(len, seated.tables))
    field = [tournament.entries[one.entry] for one in seated.standings[:size]]
    return draw(round.plan, field, earlier, seated.final, seated.method) == list(
        map(list, seated.tables)
    )
