"""Edit result saves only what was changed in its form, and asks before it overturns another's."""

import re
from html import unescape

import pytest

from tests.support.editing import board
from tests.support.leagues import played
from tests.support.logs import DUEL, claim, event, start


@pytest.fixture
def open_form(club, signed_in):
    """Gives a function that saves the form with some fields changed, as a browser would."""

    def open_form(path):
        browser = signed_in(club.referee)
        tags = re.findall(r"<input [^>]*name=[^>]*value=[^>]*>", browser.get(f"{path}/edit").text)
        sent = (tag for tag in tags if " checked" in tag or not re.search("radio|checkbox", tag))
        pairs = (re.search(r'name="(.*?)".*? value="(.*?)"', tag).groups() for tag in sent)
        fields = {name: unescape(value) for name, value in pairs} | {"reason": "Seen"}

        def save(changes):
            for button in ({"preview": "yes"}, {}):  # The page previews each change by itself.
                answer = browser.post(f"{path}/edit", fields | changes | button)
                if answer.status_code == 409 and "events" in answer.json:
                    fields["expect"] = answer.json["events"]
            return answer

        return save

    return open_form


def day_of(club, path):
    count = club.viewer.get(f"{path}/replay").json["events"]
    club.viewer.get(f"{path}/scoreboard?wait_for={count}")
    return club.viewer.get(path).json["day"]


BEN_WINS = {"place.0": "2", "place.1": "1"}


@pytest.mark.parametrize("order", [1, -1])
def test_two_referees_who_change_different_things_keep_both(club, open_form, order):
    path = club.scorer.record(played("Ana Ben"))
    forms = open_form(path), open_form(path)

    for save, changes in zip(forms, [BEN_WINS, {"played": "2026-03-01"}][::order], strict=True):
        assert save(changes).status_code == 303

    assert (board(club, path)[0][0], day_of(club, path)) == ("Ben", "2026-03-01")


def test_a_save_that_would_overturn_another_shows_it_first(club, open_form):
    path = club.scorer.record(played("Ana Ben Cho"))
    first, second = open_form(path), open_form(path)
    first(BEN_WINS | {"played": "2026-03-01"})
    cho_wins = {"place.0": "2", "place.1": "3", "place.2": "1"}

    assert "the result 1. Ben, 2. Ana, 3. Cho" in second(cho_wins).json["detail"]

    assert board(club, path)[0][0] == "Ben"
    assert second(cho_wins).status_code == 303
    assert (board(club, path)[0][0], day_of(club, path)) == ("Cho", "2026-03-01")


def test_a_name_that_is_one_slip_from_a_players_is_asked_about(club, open_form):
    club.organiser.post("/players", {"name": "Gus"})
    save = open_form(path := club.scorer.record(played("Ana Ben")))

    assert "The club has Gus, and Guss would be" in save({"player.1": "Guss"}).json["detail"]

    assert save({"player.1": "Guss", "sure": "yes"}).status_code == 303
    assert board(club, path)[1][0] == "Guss"


def test_a_name_that_is_typed_over_another_takes_that_seat(club, open_form, signed_in):
    log = [
        start(detail="summary"),
        claim("Cho", against=["Ana"]),
        event("result", places={"Ana": 1}),
    ]
    path = club.scorer.record(log)

    open_form(path)({"player.1": "", "place.1": "", "player.2": "Eli"})

    lines = club.viewer.get(f"{path}/replay").json["scoreboard"]
    assert {one["player"]: one["duels_won"] for one in lines} == {"Ana": 0, "Eli": 1, "Dee": 0}
    shown = signed_in(club.viewer).get(path).text
    assert ("Eli played, and not Cho" in shown, "Ben did not play" in shown) == (True, True)


def test_a_name_in_an_empty_row_takes_nobodys_seat_and_lost_moves_are_asked_about(club, open_form):
    log = [
        start(detail="summary"),
        claim("Dee", against=["Ben"]),
        event("result", places={"Ana": 1}),
    ]
    save = open_form(club.scorer.record(log))

    answer = save({"player.3": "", "place.3": "", "player.4": "Eli"})

    assert "The moves do not fit this change" in answer.json["detail"]


@pytest.mark.parametrize(
    ("theirs", "mine", "order"),
    [
        (BEN_WINS, {"player.2": "Jun"}, "Ben Ana Jun"),
        (BEN_WINS, {"score.2": "9"}, "Ben Ana Cho"),
        ({"player.1": "Eli"}, {"player.2": "Jun"}, "Ana Eli Jun"),
        ({"player.1": "Eli"}, BEN_WINS, "Eli Ana Cho"),
        ({"player.3": "Eli", "place.3": "4"}, {"player.0": "Jun"}, "Jun Ben Cho Eli"),
    ],
)
def test_two_referees_who_change_different_parts_of_the_result_keep_both(
    club, open_form, theirs, mine, order
):
    path = club.scorer.record(played("Ana Ben Cho"))
    first, second = open_form(path), open_form(path)

    assert [first(theirs).status_code, second(mine).status_code] == [303, 303]

    assert [name for name, *_ in board(club, path)] == order.split()


def test_cards_left_do_not_become_another_games_scores(club, open_form):
    save = open_form(club.scorer.record([*DUEL, event("stop")]))

    new = save({"game": "speedy-pickers", "sure": "yes"}).location

    assert {score for *_, score in board(club, new)} == {None}


def test_a_place_for_a_player_with_no_sheet_is_asked_about(club, open_form):
    begun = start("speedy-pickers", ["Ana", "Ben"], detail="summary", options={"mode": "intern"})
    sheets = [event("sheet", player=p, tiles={"sport": n}) for p, n in (("Ana", 2), ("Ben", 1))]
    save = open_form(club.scorer.record([begun, *sheets]))

    assert "no longer give" in save({"player.2": "Oz", "place.2": "3"}).json["detail"]
