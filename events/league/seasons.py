"""One player's results in a league."""

from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from datetime import date
from decimal import Decimal
from fractions import Fraction
from functools import cached_property
from typing import NamedTuple

from events.league.outcomes import Finish, Outcome
from events.league.scoring import Scoring, points_for

_NONE = Fraction(0)


class Adjustment(NamedTuple):
    """Points given, or taken off if negative."""

    player: str
    points: Decimal
    reason: str = ""
    day: date | None = None
    id: str | None = None


@dataclass(slots=True)
class Earned:
    outcome: Outcome
    finish: Finish
    sharing: int
    """How many sides share the place."""
    of: int
    is_a_draw: bool
    points: Fraction
    dropped: bool = False

    @property
    def is_a_win(self) -> bool:
        return self.outcome.is_won_by(self.finish)


@dataclass(eq=False)
class Season:
    player: str
    results: list[Earned] = field(default_factory=list)
    adjustments: list[Adjustment] = field(default_factory=list)
    points: Fraction = Fraction(0)

    @cached_property
    def finishes(self) -> Counter[int | None]:
        """Counts how often they took each place."""
        return Counter([earned.finish.place for earned in self.results])

    @cached_property
    def wins(self) -> int:
        return sum(earned.is_a_win for earned in self.results)

    @cached_property
    def draws(self) -> int:
        return sum(earned.is_a_draw for earned in self.results)

    def until(self, day: date, best: int | None) -> "Season":
        """Gives the season as it stood after that day, without marking dropped results."""
        played = bisect_right(self.results, day, key=_day_of)
        adjustments = [one for one in self.adjustments if (one.day or day) <= day]
        if (played, adjustments) == (len(self.results), self.adjustments):
            return self
        results = self.results[:played]
        return Season(self.player, results, adjustments, _total(_best(results, best), adjustments))

    def mean_of_the_best(self, best: int | None) -> Fraction:
        """Divides the total, with its penalties, over the results that count."""
        return self.points / (min(len(self.results), best or len(self.results)) or 1)

    @property
    def mean(self) -> Fraction:
        """Points a match, dropped results included."""
        return self.earned / (len(self.results) or 1)

    @cached_property
    def earned(self) -> Fraction:
        """The points of every result, dropped or not, with no penalty or bonus."""
        return add_up(earned.points for earned in self.results)


def add_up(fractions: Iterable[Fraction]) -> Fraction:
    """Adds numerators first: a season has few denominators, and adding Fractions is slow."""
    numerators: defaultdict[int, int] = defaultdict(int)
    for above, below in map(Fraction.as_integer_ratio, fractions):
        numerators[below] += above
    return sum((Fraction(above, below) for below, above in numerators.items()), Fraction(0))


def seasons(
    outcomes: Sequence[Outcome], scoring: Scoring, adjustments: Iterable[Adjustment]
) -> dict[str, Season]:
    own: defaultdict[str, tuple[list[Outcome], list[Adjustment]]] = defaultdict(lambda: ([], []))
    for outcome in outcomes:
        for player in dict.fromkeys(outcome.players):
            own[player][0].append(outcome)
    for adjustment in adjustments:
        own[adjustment.player][1].append(adjustment)
    return {player: season_of(player, scoring, *theirs) for player, theirs in own.items()}


def season_of(
    player: str, scoring: Scoring, played: Iterable[Outcome], adjustments: list[Adjustment]
) -> Season:
    """Adds up a player's season, from outcomes in the order played."""
    scheme, ties, results = scoring.scheme, scoring.ties, []
    for outcome in played:
        places = outcome.places
        for finish in outcome.finishes:
            if finish.player == player:
                place, sharing = finish.place, places.count(finish.place)
                points = points_for(scheme, ties, len(places), place, sharing) if place else _NONE
                is_a_draw = sharing == len(places) and outcome.is_a_draw
                if is_a_draw and scoring.draw_points is not None:
                    points = Fraction(scoring.draw_points)
                if outcome.weight is not None:
                    points *= Fraction(outcome.weight)
                results.append(
                    Earned(outcome, finish, sharing, len(places), is_a_draw, points, dropped=True)
                )
    for earned in (kept := _best(results, scoring.best)):
        earned.dropped = False
    return Season(player, results, adjustments, _total(kept, adjustments))


def _best(results: list[Earned], best: int | None) -> list[Earned]:
    return sorted(results, key=lambda e: e.points, reverse=True)[:best] if best else results


def _total(kept: Iterable[Earned], adjustments: Iterable[Adjustment]) -> Fraction:
    return add_up([earned.points for earned in kept] + [Fraction(a.points) for a in adjustments])


def _day_of(earned: Earned) -> date:
    return earned.outcome.day
