"""Swaps players between tables until as few as possible meet again. Players are numbers from 0."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import permutations

from events.tournament.lots import Lots

Tables = list[list[int]]

_MOST_TRIALS = 350_000
"""Work is counted in swaps tried, and not in seconds, so that every machine gives one answer."""
_TRIALS_A_STEP = 250


class Meetings:
    """How often each two players have shared a table."""

    def __init__(self, players: int, tables: Iterable[Sequence[int]] = ()) -> None:
        self.of = [[0] * players for _ in range(players)]
        for table in tables:
            self.add(table)

    def add(self, table: Sequence[int], times: int = 1) -> None:
        for one, other in permutations(table, 2):
            self.of[one][other] += times


class Untangler:
    """A tabu search: it takes the best swap even if that is worse, and does not swap straight back.

    With `stay_near`, it prefers the swaps that move players least far from their first tables.
    """

    def __init__(
        self, rounds: Sequence[Tables], earlier: Meetings, lots: Lots, stay_near: bool = False
    ) -> None:
        self._rounds = [[list(table) for table in tables] for tables in rounds]
        self._met, self._lots = earlier, lots
        self._home = {p: n for n, table in enumerate(rounds[0]) for p in table if stay_near}
        self._barred: dict[tuple[int, int, int], int] = {}
        for tables in rounds:
            for table in tables:
                earlier.add(table)

    def run(self, patience: int) -> list[Tables]:
        """Gives up after so many steps without a better seating."""
        players = len(self._met.of)
        at_once = max(1, _TRIALS_A_STEP // players)
        best, best_step, worse_by = self._copy(), 0, 0
        for step in range((_MOST_TRIALS + 2 * players**2) // (at_once * players)):
            tangled = list(self._tangled())
            if not tangled or step - best_step > patience or len(self._rounds[0]) < 2:
                break
            tried = {tangled[self._lots.below(len(tangled))] for _ in range(at_once)}
            # The longer nothing helps, the less it matters how far a player moves.
            weight = 6 + step - best_step
            swaps = [
                (change * weight + drift, change, (*seat, there, other))
                for seat in sorted(tried)
                for change, drift, there, other in self._swaps(*seat)
                if worse_by + change < 0 or self._barred.get((seat[0], seat[2], other), -1) < step
            ]
            if swaps:
                least = min(swaps)[0]
                equal = [swap for swap in swaps if swap[0] == least]
                _, change, swap = equal[self._lots.below(len(equal))]
                self._swap(*swap, until=step + 4 + self._lots.below(20))
                if (worse_by := worse_by + change) < 0:
                    best, best_step, worse_by = self._copy(), step, 0
        return best

    def _copy(self) -> list[Tables]:
        return [[table.copy() for table in tables] for tables in self._rounds]

    def _tangled(self) -> Iterator[tuple[int, int, int]]:
        """Gives the round, table and player of each seat beside an old opponent."""
        for round, tables in enumerate(self._rounds):
            for here, table in enumerate(tables):
                for player in table:
                    if sum(map(self._met.of[player].__getitem__, table)) >= len(table):
                        yield round, here, player

    def _swaps(self, round: int, here: int, player: int) -> Iterator[tuple[int, int, int, int]]:
        """Gives each swap's change in repeats and in distance, and the other's table and number."""
        met, home, tables = self._met.of, self._home, self._rounds[round]
        own, staying = met[player], [one for one in tables[here] if one != player]
        saved = sum(own[one] - 1 for one in staying)
        for there, table in enumerate(tables):
            if there == here:
                continue
            joining = sum(map(own.__getitem__, table)) - saved + len(table) - 1
            for other in table:
                theirs = met[other].__getitem__
                change = joining - own[other] + sum(map(theirs, staying)) - sum(map(theirs, table))
                drift = 2 * (there - here) * (home[other] - home[player]) if home else 0
                yield change, drift, there, other

    def _swap(self, round: int, here: int, one: int, there: int, other: int, until: int) -> None:
        tables = self._rounds[round]
        for table, leaving, coming in ((tables[here], one, other), (tables[there], other, one)):
            self._met.add(table, -1)
            table[table.index(leaving)] = coming
            self._met.add(table)
            self._barred[round, leaving, coming] = until
