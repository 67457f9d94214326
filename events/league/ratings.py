"""Ratings, computed in the order played."""

import math
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from datetime import date
from itertools import chain, compress, count
from operator import is_not
from typing import Any, NamedTuple

from events.effort import paced
from events.league import plackett_luce
from events.league.outcomes import Outcome, in_order_played
from events.league.plackett_luce import Skill
from events.league.scoring import System

ELO_START = 1000.0


class Step(NamedTuple):
    """A player's rating after one match."""

    outcome: Outcome
    rating: float


Histories = Mapping[str, Sequence[Step]]


class _Model(NamedTuple):
    newcomer: Callable[[], Any]
    rate: Callable[[Sequence[Sequence[Any]], list[int]], Sequence[Sequence[Any]]]
    """Takes each side's members, and its place."""
    as_number: Callable[[Any], float]


def histories(outcomes: Iterable[Outcome], system: System, k: float) -> Histories:
    (ratings := Ratings(system, k)).follow(in_order_played(outcomes))
    return ratings.steps


def as_of(rated: Histories, day: date = date.max) -> dict[str, float]:
    """Gives each player's rating at the end of that day."""
    reached = {p: bisect_right(steps, day, key=_day_of) for p, steps in rated.items()}
    return {player: rated[player][count - 1].rating for player, count in reached.items() if count}


def _day_of(step: Step) -> date:
    return step.outcome.day


class Ratings:
    """Rates players. One who did not finish is last, and an anonymous one is always a newcomer."""

    def __init__(self, system: System, k: float) -> None:
        self._model = _elo(k) if system is System.ELO else _openskill()
        self._rated: list[Outcome] = []
        self._states: defaultdict[str | None, list[Any]] = defaultdict(list)
        self.steps: dict[str, list[Step]] = {}

    def follow(self, played: Sequence[Outcome]) -> set[str]:
        """Rates them from the first that differs from last time. Returns whose steps changed."""
        played = [outcome for outcome in played if not outcome.unopposed]
        same = next(compress(count(), map(is_not, played, self._rated)), None)
        same = min(len(played), len(self._rated)) if same is None else same
        changed: set[str] = set()
        while len(self._rated) > same:
            changed.update(self._take_back(self._rated.pop()))
        for outcome in paced(played[same:]):
            changed.update(self._rate(outcome))
        return changed

    def _take_back(self, outcome: Outcome) -> Iterator[str]:
        for player in outcome.players:
            del self._states[player][-1], self.steps[player][-1]
            if not self.steps[player]:
                del self.steps[player]
            yield player

    def _rate(self, outcome: Outcome) -> Iterator[str]:
        model, states, sides = self._model, self._states, outcome.sides
        players = [[finish.player for finish in side] for side in sides]
        places = [side[0].place or len(outcome.finishes) + 1 for side in sides]
        before = [
            [states[p][-1] if states[p] else model.newcomer() for p in own] for own in players
        ]
        self._rated.append(outcome)
        for player, rating in zip(chain(*players), chain(*model.rate(before, places)), strict=True):
            if player is not None:
                states[player].append(rating)
                self.steps.setdefault(player, []).append(Step(outcome, model.as_number(rating)))
                yield player


def _elo(k: float) -> _Model:
    def rate(sides: Sequence[Sequence[float]], places: list[int]) -> list[list[float]]:
        table = [(sum(side) / len(side), place) for side, place in zip(sides, places, strict=True)]
        gains = (
            k / (len(table) - 1) * sum(_surprise(*own, *one) for one in table) for own in table
        )
        return [[rating + gain for rating in side] for side, gain in zip(sides, gains, strict=True)]

    return _Model(lambda: ELO_START, rate, float)


def _surprise(rating: float, place: int, other_rating: float, other_place: int) -> float:
    """Gives the result less the one expected. Against oneself it is 0."""
    result = 0.5 if place == other_place else float(place < other_place)
    return result - 1 / (1 + math.pow(10, min((other_rating - rating) / 400, 300)))


def _openskill() -> _Model:
    return _Model(Skill, plackett_luce.rate, lambda skill: skill.mean - 3 * skill.doubt)
