"""From the standings to a round's tables. The desk and `tablelog verify` both use this."""

from collections import Counter
from collections.abc import Sequence

from events.games import game_called
from events.tournament import knockout
from events.tournament.day import Entry, Round, Tournament
from events.tournament.decisions import Planned
from events.tournament.seating import METHOD, Seating, in_order, seat, tables_for

_NOBODY = ""
"""The opponent in a bye. It sorts before every id."""


def tables_needed(game: str, players: int, table_size: int) -> int:
    # An odd field of pairs has one table of three.
    fewest = max(2, game_called(game).players.start)
    return min(tables_for(players, table_size), players // fewest)


def draw(
    plan: Planned,
    by_standing: Sequence[Entry],
    earlier: Sequence[Round],
    final: bool = False,
    method: int = METHOD,
    apart: Sequence[Sequence[str]] = (),
    left: int = 0,
    berths: Sequence[int] = (),
) -> list[list[str]]:
    """Draws a round after any cut. At a final table the better qualifier sits first."""
    field = [entry.id for entry in by_standing]
    if left:
        return knockout.stage(plan, field, left, berths)
    if final:
        return in_order(field, tables_needed(plan.game, len(field), plan.table_size))
    if plan.seating is Seating.MIXED:
        field = [entry.id for entry in sorted(by_standing, key=lambda entry: entry.number)]
    before = [[[*t, _NOBODY] if len(t) == 1 else t for t in round.tables] for round in earlier]

    def seated(own: Sequence[str]) -> list[list[str]]:
        tables = tables_needed(plan.game, len(own), plan.table_size)
        return seat(own, before, tables, plan.seating, plan.seed, plan.rounds, method, apart)

    if not (plan.byes and plan.table_size == 2 and len(field) % 2):
        return seated(field)
    had = Counter(table[0] for round in earlier for table in round.tables if len(table) == 1)
    fewest = min(map(had.__getitem__, field))
    due = [entry for entry in field if had[entry] == fewest]
    if plan.seating is Seating.MIXED:
        # The rounds are planned together, with the bye as one more opponent to meet once.
        *pairs, bye = sorted(seated([*field, _NOBODY]), key=lambda table: _NOBODY in table)
        if (alone := max(bye)) in due:
            return [*pairs, [alone]]
    return [*seated([entry for entry in field if entry != due[-1]]), due[-1:]]


def can_be_drawn_again(tournament: Tournament, round: Round) -> bool:
    seated, earlier = round.seated, tournament.rounds[: round.number - 1]
    size = sum(map(len, seated.tables))
    field = [tournament.entries[one.entry] for one in seated.standings[:size]]
    drawn = draw(
        round.plan,
        field,
        earlier,
        seated.final,
        seated.method,
        seated.apart,
        seated.left,
        seated.berths,
    )
    return drawn == list(map(list, seated.tables))
