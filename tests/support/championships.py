"""The benchmark's simulated championships, with invented reaction times."""

from functools import partial
from random import Random

from benchmarks import fair_play


def _person(draw):
    quickest = draw.gauss(250, 30)
    return [round(quickest + draw.lognormvariate(5, 0.45)) for _ in range(200)]


championship = partial(fair_play.championship, times=[_person(Random(n)) for n in range(60)])
