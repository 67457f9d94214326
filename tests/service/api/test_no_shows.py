"""A no-show has not played, is not rated, and does not count in the size of the table."""

import pytest

from events.ledger.verify import read_bundle, verify
from tests.support.leagues import end, found, player, points, standings
from tests.support.tournaments import NAMES, Day, seats


def slip(day, *order):
    places = [order.index(name) + 1 if name in order else None for name in seats(day.tables[0])]
    day.do("result", table=1, places=places)


def rated(club, league):
    return {row["player"] for row in club.viewer.get(f"{league}/ratings").json["ratings"]}


@pytest.mark.parametrize("told_first", [True, False])
def test_the_others_score_as_at_a_smaller_table(club, told_first):
    season, day = found(club), Day(club, NAMES[:4], cut=0)
    day.begin()
    steps = [
        lambda: day.do("people", change="no_show", players=["Ana"]),
        lambda: slip(day, "Ben", "Cho", "Dee"),
    ]
    for step in steps if told_first else reversed(steps):
        step()
    day.do("seal")

    assert points(club, season) == {"Ben": 100, "Cho": 50, "Dee": 0}
    assert rated(club, season) == {"Ben", "Cho", "Dee"}
    assert club.viewer.get(f"/players/{player(club, 'Ana')}/record").json["played"] == 0
    assert end(club, season).status_code == 204
    assert points(club, season) == {"Ben": 100, "Cho": 50, "Dee": 0}
    assert verify(read_bundle(club.viewer.get(f"{season}/bundle").data))
    assert day.bundle()


def test_someone_left_alone_has_the_first_places_points_and_no_rating(club):
    season, day = found(club), Day(club, NAMES[:3], cut=0)
    day.begin()

    day.do("people", change="no_show", players=["Ana", "Ben"])

    [row] = standings(club, season)
    assert (row["player"], row["points"], row["wins"]) == ("Cho", 100, 1)
    assert rated(club, season) == set()


@pytest.mark.parametrize("told_first", [True, False])
def test_reversing_one_after_the_slip_asks_for_the_slip_again(club, told_first):
    day = Day(club, NAMES[:4], cut=0)
    day.begin()
    if told_first:
        day.do("people", change="no_show", players=["Ana"])
    slip(day, "Ben", "Cho", "Dee")
    day.do("people", change="no_show", players=["Ana"])

    day.do("reversal", player="Ana", change="no_show")

    assert (day.tables[0]["state"], points(club, day.league)) == ("playing", {})
    slip(day, "Ben", "Ana", "Cho", "Dee")
    assert points(club, day.league) == {"Ben": 5, "Ana": 3, "Cho": 2, "Dee": 1}
    assert day.tables[0]["state"] == "confirmed"
