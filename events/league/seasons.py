"""One player's results in a league."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from datetime import date
from decimal import Decimal
from fractions import Fraction
from typing import NamedTuple

from events.league.outcomes import Finish, Outcome
from events.league.scoring import Scoring, points_for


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
    """How many share the place."""
    points: Fraction
    dropped: bool = False


@dataclass(eq=False, slots=True)
class Season:
    player: str
    results: list[Earned] = field(default_factory=list)
    adjustments: list[Adjustment] = field(default_factory=list)
    points: Fraction = Fraction(0)

    @property
    def wins(self) -> int:
        return sum(earned.finish.place == 1 for earned in self.results)

    @property
    def mean(self) -> Fraction:
        """Points a match, dropped results included."""
        return add_up(earned.points for earned in self.results) / (len(self.results) or 1)


def add_up(fractions: Iterable[Fraction]) -> Fraction:
    """Adds numerators first: a season has few denominators, and adding Fractions is slow."""
    numerators: Counter[int] = Counter()
    for fraction in fractions:
        numerators[fraction.denominator] += fraction.numerator
    return sum((Fraction(above, below) for below, above in numerators.items()), Fraction(0))


def seasons(
    outcomes: Sequence[Outcome], scoring: Scoring, adjustments: Iterable[Adjustment]
) -> dict[str, Season]:
    found: dict[str, Season] = {}

    def season(player: str) -> Season:
        return found.get(player) or found.setdefault(player, Season(player))

    scheme, nothing = scoring.scheme, Fraction(0)
    for outcome in outcomes:
        places = [finish.place for finish in outcome.finishes]
        for finish in outcome.finishes:
            if finish.player is not None:
                place, sharing = finish.place, places.count(finish.place)
                points = (
                    points_for(scheme, scoring.ties, len(places), place, sharing)
                    if place
                    else nothing
                )
                season(finish.player).results.append(Earned(outcome, finish, sharing, points))
    for adjustment in adjustments:
        season(adjustment.player).adjustments.append(adjustment)
    for one in found.values():
        if scoring.best:
            for earned in sorted(one.results, key=lambda e: e.points, reverse=True)[scoring.best :]:
                earned.dropped = True
        kept = [earned.points for earned in one.results if not earned.dropped]
        one.points = add_up([*kept, *(Fraction(a.points) for a in one.adjustments)])
    return found
