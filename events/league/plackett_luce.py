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


def rate(sides: Sequence[Sequence[Skill]], places: list[int]) -> list[list[Skill]]:
    variances = [[skill.doubt**2 + _DRIFT**2 for skill in side] for side in sides]
    spread = math.sqrt(sum(map(sum, variances)) + len(sides) * _LUCK**2)
    strengths = [math.exp(sum(skill.mean for skill in side) / spread) for side in sides]
    # Each place is drawn from among those who are not placed ahead of it.
    fields = dict.fromkeys(sorted(places), 0.0)
    for strength, own in zip(strengths, places, strict=True):
        for place in fields:
            fields[place] += strength * (place <= own)
    rated = []
    for side, unsure, strength, own in zip(sides, variances, strengths, places, strict=True):
        surprise, information = 1 / places.count(own), 0.0
        for place, field in fields.items():
            if place <= own:
                surprise -= (chance := strength / field)
                information += chance * (1 - chance)
        learnt, members = information * (math.sqrt(whole := sum(unsure)) / spread) ** 3, []
        # The less is known of a member, the more of the side's change is theirs.
        for skill, variance in zip(side, unsure, strict=True):
            left = max(1 - learnt * (variance / whole), _LEAST_SHRINKING)
            doubt = math.sqrt(variance) * math.sqrt(left)
            members.append(Skill(skill.mean + surprise * variance / spread, doubt))
        rated.append(members)
    return rated
