"""How often luck alone would give a figure at least as striking. Each errs on the high side."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from math import comb, exp, fsum, lgamma, log, sqrt
from statistics import NormalDist

_NORMAL = NormalDist()
_MOST_COUNTED = 20_000
"""Beyond this many pairings, the normal curve stands in for counting them."""


def of_so_many(hits: int, tries: int, each: float) -> float:
    """Gives the chance of this many hits or more, in independent tries."""
    if hits <= tries * each:
        return 1.0
    hit, miss = log(each), log(1 - each)
    return fsum(exp(_ways(tries, n) + n * hit + (tries - n) * miss) for n in range(hits, tries + 1))


def of_such_a_share(hits: int, tries: int, all_hits: int, all_tries: int) -> float:
    """Gives the chance that these tries hold so many of all the hits. It is Fisher's test."""
    if hits * all_tries <= all_hits * tries:
        return 1.0
    every, misses = _ways(all_tries, tries), all_tries - all_hits
    counts = range(hits, min(tries, all_hits) + 1)
    return fsum(exp(_ways(all_hits, n) + _ways(misses, tries - n) - every) for n in counts)


def of_the_very_worst(some: int, every: int) -> float:
    """Gives the least chance that a test can find, where `some` are picked from `every`."""
    return exp(-_ways(every, some))


def of_being_so_high(some: Sequence[int], every: Sequence[int]) -> float:
    """Gives the chance that `some`, picked from the sorted `every`, rank so high in it.

    It is the Wilcoxon rank-sum test. A tie counts against being high.
    """
    own, others = sorted(some), len(every) - len(some)
    not_below = sum(others - (bisect_left(every, one) - bisect_left(own, one)) for one in own)
    pairings = len(own) * others
    spread = sqrt(pairings * (len(every) + 1) / 12)
    roughly = _NORMAL.cdf((not_below + 0.5 - pairings / 2) / spread) if spread else 1.0
    if roughly > 0.02 or pairings > _MOST_COUNTED:
        return roughly
    return _orders(len(own), others, not_below) / comb(len(every), len(own))


def _orders(some: int, others: int, most: int) -> int:
    """Counts the ways to interleave two groups with at most so many pairs out of order."""
    ways = [1] + [0] * most
    for n in range(1, some + 1):
        for at in range(most, others + n - 1, -1):
            ways[at] -= ways[at - others - n]
        for at in range(n, most + 1):
            ways[at] += ways[at - n]
    return sum(ways)


def of_such_a_lead(leads: Iterable[float]) -> float:
    """Gives the chance that independent figures, each as likely to be negative, add up so high."""
    leads = list(leads)
    spread = sqrt(fsum(lead * lead for lead in leads))
    return _NORMAL.cdf(-fsum(leads) / spread) if spread else 1.0


def normal_score(value: int, every: Sequence[int]) -> float:
    """Says how high a value is among the sorted others, in standard deviations by its rank."""
    rank = (bisect_left(every, value) + bisect_right(every, value) + 1) / 2
    return _NORMAL.inv_cdf(rank / (len(every) + 1))


def _ways(every: int, some: int) -> float:
    return lgamma(every + 1) - lgamma(some + 1) - lgamma(every - some + 1)
