import pytest
from hypothesis import given
from hypothesis import strategies as st
from openskill.models import PlackettLuce

from events.league.plackett_luce import Skill, rate

_SKILLS = st.just(Skill()) | st.builds(Skill, st.floats(-10, 70), st.floats(0.5, 9))


_SIDES = st.lists(_SKILLS, min_size=1, max_size=3)


@given(st.lists(st.tuples(_SIDES, st.integers(1, 6)), min_size=2, max_size=10))
def test_it_gives_the_openskill_library_s_ratings(table):
    sides, places = map(list, zip(*table, strict=True))
    model = PlackettLuce()

    teams = model.rate([[model.rating(*s) for s in side] for side in sides], [*map(float, places)])

    expected = [[pytest.approx((r.mu, r.sigma), rel=1e-11) for r in team] for team in teams]
    assert rate(sides, places) == expected
    assert Skill() == (model.mu, model.sigma)
