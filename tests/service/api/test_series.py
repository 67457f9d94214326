"""No match counts in two seasons of one series."""

from datetime import UTC, datetime, timedelta

import pytest

from events.ledger.verify import read_bundle, verify
from tests.support.editing import edit
from tests.support.leagues import end, found, played, points

TODAY = datetime.now(UTC).date()


def win(club, name, days=0):
    return club.scorer.record(played(f"{name} Zed", str(TODAY + timedelta(days))))


def hand_over(club, season, name):
    assert end(club, season).status_code == 204
    return f"/leagues/{club.organiser.post(f'{season}/next', {'name': name}).json['id']}"


def winners(club, *seasons):
    for season in seasons:
        proved = verify(read_bundle(club.viewer.get(f"{season}/bundle").data)).bundle.result
        assert len(proved["provisional"]) == len(points(club, season))
    return [set(points(club, season)) - {"Zed"} for season in seasons]


@pytest.fixture
def two_seasons(club):
    """Ana and Ben won in the first, which ended today, and Cho has won since."""
    first = found(club)
    matches = [win(club, "Ana", -9), win(club, "Ben")]
    second = hand_over(club, first, "Summer")
    return first, second, [*matches, win(club, "Cho")]


def test_a_reopened_season_takes_in_no_match_of_the_next(club, two_seasons):
    first, second, _ = two_seasons

    end(club, first, "DELETE")
    win(club, "Dee")
    win(club, "Eli", -1)

    assert winners(club, first, second) == [{"Ana", "Ben", "Eli"}, {"Cho", "Dee"}]


def test_a_third_season_of_the_same_day_begins_empty(club, two_seasons):
    first, second, _ = two_seasons

    third = hand_over(club, second, "Autumn")
    assert winners(club, third) == [set()]

    for season in (first, second):
        end(club, season, "DELETE")
    win(club, "Dee")
    assert winners(club, first, second, third) == [{"Ana", "Ben"}, {"Cho"}, {"Dee"}]


@pytest.mark.parametrize("reopened", [True, False])
def test_an_earlier_first_day_takes_matches_only_from_a_running_season(club, two_seasons, reopened):
    first, second, _ = two_seasons
    if reopened:
        end(club, first, "DELETE")

    club.organiser.patch(second, {"starts": str(TODAY - timedelta(30))})

    expected = [{"Ben"}, {"Ana", "Cho"}] if reopened else [{"Ana", "Ben"}, {"Cho"}]
    assert winners(club, first, second) == expected


def test_a_match_whose_date_is_mended_moves_to_the_other_season(club, two_seasons):
    first, second, (anas, _, chos) = two_seasons
    end(club, first, "DELETE")

    edit(club, anas, played=str(TODAY))
    edit(club, chos, played=str(TODAY - timedelta(2)))

    assert winners(club, first, second) == [{"Ben", "Cho"}, {"Ana"}]


def test_a_match_is_added_by_hand_only_once_the_other_season_has_let_it_go(club, two_seasons):
    first, second, (*_, chos) = two_seasons
    end(club, first, "DELETE")

    assert "counts in Summer" in club.organiser.call("PUT", first + chos).json["detail"]
    club.organiser.delete(second + chos)
    assert club.organiser.call("PUT", first + chos).status_code == 204

    assert winners(club, first, second) == [{"Ana", "Ben", "Cho"}, set()]


def test_a_season_has_one_next_which_keeps_a_first_day(club, two_seasons):
    first, second, _ = two_seasons

    assert "Summer follows" in club.organiser.post(f"{first}/next", {"name": "B"}).json["detail"]
    assert club.organiser.patch(second, {"starts": None}).status_code == 422


def test_a_sheet_that_goes_on_into_the_next_season_brings_no_match_of_the_last(club):
    def sync(season, *rows):
        sheet = "\n".join(["match,date,Ana,Ben,Zed", *rows])
        query = f"league={season.split('/')[-1]}&name=league.csv&sync=true"
        assert club.organiser.post(f"/imports?{query}", data=sheet).status_code == 201

    sync(first := found(club), anas := f"1,{TODAY},9,,1")
    sync(second := hand_over(club, first, "Summer"), anas, f"2,{TODAY},,9,1")

    assert winners(club, first, second) == [{"Ana"}, {"Ben"}]
