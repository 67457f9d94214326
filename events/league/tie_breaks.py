"""What separates players who are level on points. In each, more is better."""

from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import cache

from events.league.outcomes import Finish, ahead_of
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
        met = [f.player for e in season.results for f in e.outcome.finishes if e.finish.opposes(f)]
        means = [mean_of(player) for player in met if player is not None]
        return add_up(means) / (len(means) or 1)

    def strength_met(season: Season, share: Callable[[Finish, Finish], Fraction]) -> Value:
        # A side is one opponent, with the mean of its members' points.
        return add_up(
            share(earned.finish, other) * everyone[other.player].earned / len(side)
            for earned in season.results
            for side in earned.outcome.sides
            for other in side
            if other.player is not None and earned.finish.opposes(other)
        )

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
        elif kind == "buchholz":
            yield Test(kind, say("Buchholz"), lambda s, _: strength_met(s, lambda *_: Fraction(1)))
        elif kind == "sonneborn-berger":
            yield Test(kind, say("Sonneborn-Berger"), lambda s, _: strength_met(s, _result_against))
        else:
            places = {place for season in everyone.values() for place in season.finishes}
            yield from (_countback(p) for p in sorted(filter(None, places)) if p <= int(depth or p))


def _result_against(own: Finish, other: Finish) -> Fraction:
    return Fraction(1 + ahead_of(own, other) - ahead_of(other, own), 2)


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
