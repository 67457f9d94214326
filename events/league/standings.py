"""The one calculation of a league table, for the service and the command line."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from itertools import filterfalse, groupby, pairwise

from events.league.outcomes import Outcome, in_order_played
from events.league.ratings import as_of, histories
from events.league.scoring import RankBy, Scoring
from events.league.seasons import Adjustment, Season, seasons
from events.league.tie_breaks import Test, Value, first_test, tests


@dataclass(frozen=True, slots=True)
class Edge:
    """What put a rank above the next."""

    test: Test
    own: Value
    next: Value


@dataclass(frozen=True, slots=True)
class RankedSeason:
    rank: int
    season: Season
    shared: bool
    edge: Edge | None
    has_played_enough: bool = True

    @property
    def place(self) -> int | None:
        """Gives the rank that is shown. It takes enough matches, and a recent one."""
        return self.rank if self.has_played_enough else None


def standings(
    outcomes: Iterable[Outcome], scoring: Scoring, adjustments: Iterable[Adjustment] = ()
) -> list[RankedSeason]:
    played, ratings = in_order_played(outcomes), {}
    if scoring.system and scoring.rank_by is RankBy.RATING:
        ratings = as_of(histories(played, scoring.system, scoring.k))
    return ranked(seasons(played, scoring, adjustments), scoring, ratings)


def ranked(
    everyone: Mapping[str, Season], scoring: Scoring, ratings: Mapping[str, float] | None = None
) -> list[RankedSeason]:
    is_ranked = _who_is_ranked(everyone.values(), scoring)
    enough = list(filter(is_ranked, everyone.values()))
    ranks: list[tuple[list[Season], Edge | None]] = [(enough, None)]
    for test in (first_test(scoring, ratings or {}), *tests(scoring.tiebreak, everyone)):
        ranks = [part for level, edge in ranks for part in _split(level, edge, test)]
    rows: list[RankedSeason] = []
    for level, edge in ranks:
        rank = len(rows) + 1
        rows += (RankedSeason(rank, season, len(level) > 1, edge) for season in level)
    too_few = filterfalse(is_ranked, everyone.values())
    return rows + [RankedSeason(len(rows) + 1, one, False, None, False) for one in too_few]


def _who_is_ranked(everyone: Iterable[Season], scoring: Scoring) -> Callable[[Season], bool]:
    """Counts back from the latest match, and not from today, so that a table can be verified."""
    since = 0
    if scoring.active_days:
        days = (e.outcome.day for one in everyone for e in one.results if e.outcome.played)
        since = max(days, default=date.min).toordinal() - scoring.active_days

    def is_ranked(season: Season) -> bool:
        last = season.results[-1].outcome.day if season.results else date.min
        return len(season.results) >= scoring.min_played and last.toordinal() >= since

    return is_ranked


def places_in(rows: Iterable[RankedSeason]) -> dict[str, int]:
    return {row.season.player: row.place for row in rows if row.place}


def _split(
    level: list[Season], edge: Edge | None, test: Test
) -> Sequence[tuple[list[Season], Edge | None]]:
    # The last part keeps the edge that the whole had over the next rank.
    if len(level) < 2:
        return [(level, edge)]
    players = {season.player for season in level}
    measured = ((season, test.measure(season, players)) for season in level)
    # Floats compare quickly, and the exact value decides between those that are equal.
    values = {season: (float(value), value) for season, value in measured}
    ordered = sorted(level, key=values.__getitem__, reverse=True)
    parts = [(value, list(part)) for (_, value), part in groupby(ordered, values.__getitem__)]
    edges = [Edge(test, own, below) for (own, _), (below, _) in pairwise(parts)]
    return list(zip((part for _, part in parts), [*edges, edge], strict=True))
