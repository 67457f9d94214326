"""Finds the Swiss seating with the fewest repeats that moves players least from their tables.

Players are numbers from 0, in the order of the standings.
"""

from collections.abc import Iterator, Sequence
from itertools import combinations
from math import comb

from events.tournament.meetings import Meetings, Tables

_WHOLE_FIELD, _NEIGHBOURS, _MOST_GROUPS = 20, 12, 5_000
_MOST_TRIALS = 6_000_000
"""Work is counted in groups tried, and not in seconds, so that every machine gives one answer."""
_A_STEP, _A_REPEAT = 2**20, 2**40
"""A repeat outweighs any moves. Among equal sums of steps, several short moves beat a long one."""


class Nearest:
    """Tries every seating of a small field, and in a large one, of each run of adjacent tables."""

    def __init__(self, by_standing: Tables, earlier: Meetings) -> None:
        self._home = {player: n for n, table in enumerate(by_standing) for player in table}
        self._met, self._trials = earlier.of, 0

    def improve(self, tables: Tables) -> Tables:
        tables = list(tables)
        for first, last in _runs(tables):
            tables[first:last] = self._best(first, tables[first:last])
        return tables

    def _cost(self, number: int, group: Sequence[int]) -> int:
        repeats = sum(self._met[one][other] for one, other in combinations(group, 2))
        steps = [abs(number - self._home[player]) for player in group]
        return repeats * _A_REPEAT + sum(step * (_A_STEP + step) for step in steps)

    def _best(self, first: int, tables: Tables) -> Tables:
        """Fills one table after another, and keeps the cheapest way to seat each set of players."""
        bound = sum(self._cost(number, table) for number, table in enumerate(tables, first))
        if not bound or self._trials > _MOST_TRIALS:
            return tables
        bits = {player: 1 << n for n, player in enumerate(sorted(p for t in tables for p in t))}
        ways: dict[int, tuple[int, tuple[tuple[int, ...], ...]]] = {0: (0, ())}
        for number, table in enumerate(tables, first):
            groups = sorted(
                (self._cost(number, group), sum(map(bits.__getitem__, group)), group)
                for group in combinations(bits, len(table))
            )
            self._trials += 10 * len(groups)
            earlier, ways = ways, {}
            for seated, (so_far, way) in earlier.items():
                if self._trials > _MOST_TRIALS:
                    return tables
                for cost, joining, group in groups:
                    self._trials += 1
                    if (total := so_far + cost) >= bound:
                        break
                    if not seated & joining and total < ways.get(seated | joining, (bound,))[0]:
                        ways[seated | joining] = total, (*way, group)
        return next(([list(group) for group in way] for _, way in ways.values()), tables)


def _runs(tables: Tables) -> Iterator[tuple[int, int]]:
    size, players = len(tables[0]), sum(map(len, tables))
    if players <= _WHOLE_FIELD and comb(players, size) <= _MOST_GROUPS:
        yield 0, len(tables)
    elif comb((span := max(_NEIGHBOURS // size, 2)) * size, size) <= _MOST_GROUPS:
        yield from ((first, first + span) for first in range(len(tables) - span + 1))
