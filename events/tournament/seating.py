"""Seats one round: even tables, the fewest repeated opponents, and rotating seats."""

from collections import Counter
from collections.abc import Hashable, Sequence
from itertools import combinations, islice
from typing import TypeVar

from events.match.values import Choice
from events.tournament.designs import design
from events.tournament.lots import Lots
from events.tournament.meetings import Meetings, Tables, Untangler
from events.tournament.nearest import Nearest

P = TypeVar("P", bound=Hashable)

METHOD = 2
"""Each seating records it. Raise it with any change that seats the same field differently."""
MOST_PLAYERS = 1_024
MOST_ROUNDS = 30
_APART = 5
"""Those who are kept apart count as having met so often."""


class Seating(Choice):
    MIXED = "mixed"
    SWISS = "swiss"


def tables_for(players: int, table_size: int) -> int:
    return -(-players // table_size)


def in_order(field: Sequence[P], tables: int) -> list[list[P]]:
    """Fills the tables in order. Sizes differ by one at most, and the larger come first."""
    each, larger = divmod(len(field), tables)
    queue = iter(field)
    return [list(islice(queue, each + (table < larger))) for table in range(tables)]


def seat(
    field: Sequence[P],
    earlier: Sequence[Sequence[Sequence[P]]],
    tables: int,
    seating: Seating,
    seed: int,
    rounds: int,
    method: int = METHOD,
    apart: Sequence[Sequence[P]] = (),
) -> list[list[P]]:
    """Seats a round. `field` is by standing for Swiss, and in one lasting order for mixed.

    `earlier` holds the rounds so far, and may name players who have left. `rounds` are planned.
    """
    lots, done = Lots(f"{seed} {len(earlier)}"), len(earlier)
    if seating is Seating.SWISS:
        first = in_order(range(len(field)), tables)
    else:
        field = Lots(seed).shuffled(field)
        first = design(len(field), tables, max(rounds, done + 1))[done]
    numbers = {player: number for number, player in enumerate(field)}
    before = [table for round in earlier for table in round]
    shared = [
        [numbers[p] for p in table if p in numbers] for table in [*before, *[*apart] * _APART]
    ]
    met = Meetings(len(field), shared)
    [best] = Untangler([first], met, lots, seating is Seating.SWISS).run(patience=120)
    if seating is Seating.SWISS and method > 1:
        best = Nearest(first, Meetings(len(field), shared)).improve(best)
    sat = Counter((numbers.get(p), place) for table in before for place, p in enumerate(table))
    return [[field[number] for number in _rotated(table, sat, lots)] for table in best]


def _rotated(table: list[int], sat: Counter[tuple[int | None, int]], lots: Lots) -> list[int]:
    # Whoever has begun least often begins, and the others take the seats they have had least.
    first, *rest = sorted(lots.shuffled(table), key=lambda player: sat[player, 0])
    order = [first, *rest]
    for _ in rest:
        for a, b in combinations(range(1, len(order)), 2):
            if sat[order[a], b] + sat[order[b], a] < sat[order[a], a] + sat[order[b], b]:
                order[a], order[b] = order[b], order[a]
    return order


def schedule(players: int, table_size: int, rounds: int, seed: int) -> list[Tables]:
    """Seats every round of a mixed tournament whose players, numbered from 1, all stay."""
    field, tables = range(1, players + 1), tables_for(players, table_size)
    played: list[Tables] = []
    for _ in range(rounds):
        played.append(seat(field, played, tables, Seating.MIXED, seed, rounds))
    return played
