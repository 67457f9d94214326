"""A league's table that takes changes to its matches, and works out only what they bear on."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from datetime import date

from events.league.outcomes import Outcome
from events.league.ratings import Ratings, as_of
from events.league.scoring import RankBy, Scoring
from events.league.seasons import Adjustment, Season, season_of
from events.league.standings import RankedSeason, places_in, ranked

MOST_DAYS = 12


def days_to_show(played: Sequence[Outcome]) -> list[date]:
    """Picks the last day, and every first, second, fourth or so. A new day seldom moves those."""
    days = sorted({outcome.played.date() for outcome in played if outcome.played})
    stride = 1 << (max(len(days) - 2, 0) // (MOST_DAYS - 1)).bit_length()
    return [*days[:-1:stride], *days[-1:]]


class RunningTable:
    def __init__(self, scoring: Scoring, by_day: bool = True) -> None:
        self._scoring, self._by_day = scoring, by_day
        self._played: dict[str, Outcome] = {}
        self._matches_of: defaultdict[str, set[str]] = defaultdict(set)
        self._adjustments: dict[str, list[Adjustment]] = {}
        self._on: dict[date, dict[str, Season]] = {}
        self._ratings = None
        if scoring.system and scoring.rank_by is RankBy.RATING:
            self._ratings = Ratings(scoring.system, scoring.k)
        self.seasons: dict[str, Season] = {}
        self.ranks: dict[date, dict[str, int]] = {}
        """Each player's, at the end of some of the season's days."""

    @property
    def rows(self) -> list[RankedSeason]:
        return self._ranked(self.seasons, date.max)

    def _ranked(self, seasons: dict[str, Season], day: date) -> list[RankedSeason]:
        ratings = as_of(self._ratings.steps, day) if self._ratings else None
        return ranked(seasons, self._scoring, ratings)

    def follow(self, played: Sequence[Outcome], adjustments: Iterable[Adjustment]) -> set[str]:
        """Takes all that count now, in the order played. Returns whose seasons changed.

        A match that has not changed must be the same object as before.
        """
        before, self._played = self._played, {outcome.match: outcome for outcome in played}
        gone = [one for id, one in before.items() if self._played.get(id) is not one]
        new = [one for one in played if before.get(one.match) is not one]
        for outcome in gone:
            for player in outcome.players:
                self._matches_of[player].discard(outcome.match)
        for outcome in new:
            for player in outcome.players:
                self._matches_of[player].add(outcome.match)
        adjusted = self._adjust(adjustments)
        changed = adjusted.union(*(outcome.players for outcome in gone + new))
        order = dict(zip(self._played, range(len(played)), strict=True))
        for player in changed:
            own = [played[at] for at in sorted(map(order.__getitem__, self._matches_of[player]))]
            season = season_of(player, self._scoring, own, self._adjustments.get(player, []))
            _keep(self.seasons, season)
        if self._ratings:
            self._ratings.follow(played)
        days = (outcome.played.date() for outcome in gone + new if outcome.played)
        since = date.min if adjusted else min(days, default=date.max)
        self._rank_the_days(days_to_show(played) if self._by_day else (), since, changed)
        return changed

    def _adjust(self, adjustments: Iterable[Adjustment]) -> set[str]:
        before, self._adjustments = self._adjustments, {}
        for adjustment in adjustments:
            self._adjustments.setdefault(adjustment.player, []).append(adjustment)
        return {p for p in before | self._adjustments if before.get(p) != self._adjustments.get(p)}

    def _rank_the_days(self, days: Sequence[date], since: date, changed: Collection[str]) -> None:
        known, self._on = self._on, {day: self._on.get(day, {}) for day in days}
        self.ranks = {day: self.ranks.get(day, {}) for day in days}
        for day, seasons in self._on.items():
            if day >= since or day not in known:
                for player in changed if day in known else self.seasons:
                    whole = self.seasons.get(player) or Season(player)
                    _keep(seasons, whole.until(day, self._scoring.best))
                self.ranks[day] = places_in(self._ranked(seasons, day))


def _keep(seasons: dict[str, Season], season: Season) -> None:
    if season.results or season.adjustments:
        seasons[season.player] = season
    else:
        seasons.pop(season.player, None)
