"""What separates players who are level on points. In each, more is better."""

from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import cache

from events.league.outcomes import ahead_of
from events.league.scoring import RankBy, Scoring
from events.league.seasons import Season, add_up
from events.messages import Message, say

Value = Fraction | int


@dataclass(frozen=True, slots=True)
class Test:
    name: str
    what: Message
    measure: Callable[[Season, Collection[str]], Value]
    """Of one player, given who is still level with them."""


ON_POINTS = Test("points", say("points"), lambda season, _: season.points)


def first_test(scoring: Scoring, ratings: Mapping[str, float]) -> Test:
    """Gives what orders the table. Someone with no rating goes below all who have one."""
    if scoring.rank_by is RankBy.MEAN:
        return Test("mean", say("points a match"), lambda s, _: s.mean_of_the_best(scoring.best))
    if scoring.rank_by is RankBy.TOTAL:
        return ON_POINTS
    # The last digits of a float can differ between machines, and must not decide a rank.
    rounded = {player: Fraction(f"{rating:.6f}") for player, rating in ratings.items()}
    unrated = min(rounded.values(), default=0) - 1
    return Test("rating", say("rating"), lambda season, _: rounded.get(season.player, unrated))


def tests(names: Collection[str], everyone: Mapping[str, Season]) -> Iterator[Test]:
    mean_of = cache(lambda player: everyone[player].mean)

    def opponents(season: Season, _: Collection[str]) -> Value:
        met = [f.player for e in season.results for f in e.outcome.finishes if f is not e.finish]
        means = [mean_of(player) for player in met if player is not None]
        return add_up(means) / (len(means) or 1)

    for name in names:
        kind, _, depth = name.partition(":")
        if kind == "wins":
            yield Test(kind, say("wins"), lambda season, _: season.wins)
        elif kind == "score":
            yield Test(kind, say("total score"), _total_score)
        elif kind == "head-to-head":
            yield Test(kind, say("head to head"), _head_to_head)
        elif kind == "opponents":
            yield Test(kind, say("opponents' mean points"), opponents)
        else:
            places = {place for season in everyone.values() for place in season.finishes}
            yield from (_countback(p) for p in sorted(filter(None, places)) if p <= int(depth or p))


def _countback(place: int) -> Test:
    what = say("finishes in place {place}", place=place)
    return Test("countback", what, lambda season, _: season.finishes[place])


def _total_score(season: Season, _: Collection[str]) -> Value:
    # Where the lowest score wins, a score counts against its player.
    return Fraction(
        sum(
            -earned.finish.score if earned.outcome.lowest_wins else earned.finish.score
            for earned in season.results
            if earned.finish.score
        )
    )


def _head_to_head(season: Season, level: Collection[str]) -> Value:
    """Times ahead of the others who are level, less times behind them."""
    return sum(
        ahead_of(earned.finish, other) - ahead_of(other, earned.finish)
        for earned in season.results
        for other in earned.outcome.finishes
        if other.player in level
    )
