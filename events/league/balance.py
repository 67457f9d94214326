"""Splits a table's players into sides of about equal strength."""

from collections.abc import Mapping, Sequence
from itertools import combinations, product
from statistics import fmean

_PASSES = 8


def balanced(players: Sequence[str], count: int, strength: Mapping[str, float]) -> list[list[str]]:
    """Deals them out by strength, and then exchanges players while that brings sides closer."""
    ordered = sorted(players, key=strength.__getitem__, reverse=True)
    sides = [ordered[first::count] for first in range(min(count, len(ordered)))]
    for _, (one, other) in product(range(_PASSES), combinations(sides, 2)):
        _exchange(one, other, strength)
    return sides


def _exchange(one: list[str], other: list[str], strength: Mapping[str, float]) -> None:
    lead = fmean(map(strength.__getitem__, one)) - fmean(map(strength.__getitem__, other))

    def lead_after(seats: tuple[int, int]) -> float:
        handed_over = strength[one[seats[0]]] - strength[other[seats[1]]]
        return abs(lead - handed_over / len(one) - handed_over / len(other))

    here, there = min(product(range(len(one)), range(len(other))), key=lead_after)
    if lead_after((here, there)) < abs(lead):
        one[here], other[there] = other[there], one[here]
