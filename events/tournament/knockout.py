"""The stages of a knockout: a bracket of pairs, or heats from which the best go on."""

from collections.abc import Sequence
from itertools import groupby
from typing import TypeVar

from events.tournament.decisions import Planned
from events.tournament.seating import tables_for

P = TypeVar("P")


def stage(
    plan: Planned, field: Sequence[P], left: int, berths: Sequence[int] = ()
) -> list[list[P]]:
    """Seats the first `left` of the field, who can still win. Any others play for the next place.

    The field is by seed. In a bracket's later stages, `berths` has the place in it of the table
    that each has won. A table that sends nobody on thus gives its neighbour a bye.
    """
    alive, beaten = field[:left], list(field[left:])
    if plan.table_size > 2 or left == 2:
        tables = _heats(alive, min(tables_for(left, plan.table_size), left // 2))
    elif not berths:
        tables = [[alive[seed] for seed in pair if seed < left] for pair in _bracket(left)]
    else:
        neighbours = groupby(zip(berths, alive, strict=True), lambda won: won[0] // 2)
        tables = [[player for _, player in pair] for _, pair in neighbours]
    return [*tables, beaten] if beaten else tables


def _bracket(players: int) -> list[tuple[int, int]]:
    """Pairs seeds so that the best two can meet only in the final. The best get any byes."""
    order = [0, 1]
    while len(order) < players:
        order = [one for seed in order for one in (seed, 2 * len(order) - 1 - seed)]
    return list(zip(order[::2], order[1::2], strict=True))


def _heats(field: Sequence[P], count: int) -> list[list[P]]:
    """Deals the seeds out and back again, so that the heats are about equally strong."""
    tables: list[list[P]] = [[] for _ in range(count)]
    for seed, player in enumerate(field):
        lap, at = divmod(seed, count)
        tables[count - 1 - at if lap % 2 else at].append(player)
    return tables


def going_on_from(plan: Planned, seated: int) -> int:
    """Says how many go on from a table. Someone goes out at each, unless it is a bye."""
    return max(1, min(plan.advance or plan.table_size // 2, seated - 1))


def stages_for(plan: Planned, left: int, berths: Sequence[int] = ()) -> int:
    """Counts the stages that so many players need, the final included."""
    if left <= plan.table_size:
        return 1
    tables = stage(plan, range(left), left, berths)
    return 1 + stages_for(plan, sum(going_on_from(plan, len(table)) for table in tables))
