"""Weng and Lin's (2011) update for the Plackett-Luce model, with OpenSkill's default settings.

The OpenSkill library copies every rating deeply at each match, which took half of a ruling's time
in a large league. A test holds this to its results.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

_LUCK = 25 / 6
_DRIFT = 25 / 300
_LEAST_SHRINKING = 0.0001


class Skill(NamedTuple):
    mean: float = 25.0
    doubt: float = 25 / 3


def rate(skills: Sequence[Skill], places: list[int]) -> list[Skill]:
    variances = [skill.doubt**2 + _DRIFT**2 for skill in skills]
    spread = math.sqrt(sum(variances) + len(skills) * _LUCK**2)
    strengths = [math.exp(skill.mean / spread) for skill in skills]
    # Each place is drawn from among those who are not placed ahead of it.
    fields = dict.fromkeys(sorted(places), 0.0)
    for strength, own in zip(strengths, places, strict=True):
        for place in fields:
            fields[place] += strength * (place <= own)
    rated = []
    for skill, variance, strength, own in zip(skills, variances, strengths, places, strict=True):
        surprise, information = 1 / places.count(own), 0.0
        for place, field in fields.items():
            if place <= own:
                surprise -= (chance := strength / field)
                information += chance * (1 - chance)
        doubt = math.sqrt(variance)
        left = max(1 - information * (doubt / spread) ** 3, _LEAST_SHRINKING)
        rated.append(Skill(skill.mean + surprise * variance / spread, doubt * math.sqrt(left)))
    return rated
