"""A slip, a drop or a mended seat shows, or is refused with the way to make it count."""

import re

import pytest

from tests.support.clients import Client
from tests.support.forms import Browser
from tests.support.leagues import found, points
from tests.support.logs import event, flip, ruling
from tests.support.tournaments import NAMES, Day, seats


def places(day, table=1):
    return [seat["place"] for seat in day.tables[table - 1]["seats"]]


def page(club, path):
    return club.organiser.http.get(path, headers=club.organiser.headers).text


def test_a_slip_decides_a_table_whose_moves_were_not_all_recorded(club):
    day = Day(club, NAMES[:4], detail="moves")
    [table] = day.begin()
    club.scorer.post(f"/matches/{table['match']}/events", flip(seats(table)[0], "cross-green"))

    day.do("result", table=1, places=[4, 3, 2, 1])

    assert (places(day), day.tables[0]["source"]) == ([4, 3, 2, 1], "ruling")
    assert "set the places" in page(club, f"{day.path}/desk")


def test_a_slip_that_contradicts_the_sheets_needs_a_correction(club):
    day = Day(club, NAMES[:2], game="speedy-pickers", options={"mode": "intern"})
    [table] = day.begin()
    match = f"/matches/{table['match']}"
    for count, name in enumerate(seats(table)):
        club.scorer.post(f"{match}/events", event("sheet", player=name, tiles={"sport": count}))

    assert (
        "follow from the score sheets" in day.ask("result", table=1, places=[1, 2]).json["detail"]
    )
    club.scorer.post(
        f"{match}/events?irregular=accept", event("result", places={seats(table)[0]: 1})
    )
    assert (day.tables[0]["state"], day.ask("seal").status_code) == ("disputed", 409)

    day.do("result", table=1, places=[1, 2], correction=True, reason="Recounted")
    assert places(day) == [1, 2]
    assert day.do("seal")["final"][0]["player"] == seats(table)[0]


@pytest.mark.parametrize("kind", ["places", "replace"])
def test_a_correction_stands_over_an_earlier_ruling(club, kind):
    day = Day(club, NAMES[:3])
    [table] = day.begin()
    day.do("result", table=1, places=[1, 2, 3])
    ruled = {"places": {seats(table)[1]: 1}}
    acts = (
        {"remedies": [ruled]}
        if kind == "places"
        else {"changes": [{"replace": 2, "with": event("result", **ruled)}]}
    )
    club.referee.post(f"/matches/{table['match']}/events", ruling(**acts))

    day.do("result", table=1, places=[3, 2, 1], correction=True, reason="Misread")

    assert (places(day), day.tables[0]["state"]) == ([3, 2, 1], "submitted")
    assert re.search(r"Misread.*?A organiser", page(club, f"{day.path}/report"), re.S)


@pytest.mark.parametrize("size", [2, 4])
def test_a_winner_who_withdraws_before_the_slip_is_typed_still_wins(club, size):
    day = Day(club, NAMES[:size])
    [table] = day.begin()
    day.do("people", change="withdrawal", players=seats(table)[:1])

    day.do("result", table=1, places=list(range(1, size + 1)))

    assert day.column("points")[seats(table)[0]] == 5


@pytest.mark.parametrize("detail", ["summary", "moves"])
def test_a_no_show_scores_nothing_and_a_lone_player_has_a_walkover(club, detail):
    league, day = found(club), Day(club, NAMES[:2], table_size=2, detail=detail)
    day.begin()

    day.do("people", change="no_show", players=["Ana"])
    assert (day.column("points"), day.tables[0]["source"]) == ({"Ben": 5, "Ana": 0}, "walkover")
    assert points(club, day.league) == {"Ben": 5}

    day.do("people", change="no_show", players=["Ben"])
    assert (day.column("points"), points(club, league)) == ({"Ana": 0, "Ben": 0}, {})
    day.do("seal")
    assert day.bundle()

    day.do("reopening", reason="Ana was there")
    day.do("reversal", player="Ana", change="no_show")
    assert day.column("points") == {"Ana": 5, "Ben": 0}
    day.do("people", change="check_in", players=["Ben"])
    assert day.tables[0]["state"] == "playing"


def test_a_slip_cannot_give_a_place_to_a_no_show_without_a_word(club):
    day = Day(club, NAMES[:3])
    [table] = day.begin()
    day.do("people", change="no_show", players=seats(table)[:1])

    assert "reverse it under People" in day.ask("result", table=1, places=[1, 2, 3]).json["detail"]
    day.do("result", table=1, places=[None, 2, 1])
    assert places(day) == [None, 2, 1]


@pytest.mark.parametrize(
    "slip", [[1, 2, 4, 4], [1.5, 2, 3, 4], [2, 2, 3, 4], [1, 3, 3, None], [None] * 4]
)
def test_places_that_are_no_ranking_are_refused(club, slip):
    day = Day(club, NAMES[:4])
    day.begin()

    assert day.ask("result", table=1, places=slip).status_code == 422


def test_a_begun_round_is_mended_and_its_printed_codes_go_on_working(app, club):
    day = Day(club, [*NAMES, "Ivy"])
    day.do("people", change="withdrawal", players=["Ivy"])
    one, other = day.begin()
    link = Browser(app, club.scorer).link_from(f"/matches/{one['match']}/link")

    day.do("swap", one=seats(one)[0], other=seats(other)[0])
    day.do("reversal", player="Ivy", change="withdrawal")
    day.do("move", player="Ivy", table=1)

    assert seats(day.tables[0]) == [seats(other)[0], *seats(one)[1:], "Ivy"]
    assert day.tables[0]["match"] in Browser(app).get(link).location
    assert club.scorer.post(f"/matches/{one['match']}/events", event("stop")).status_code == 409
    day.finish()
    assert "has a result" in day.ask("move", player="Ivy", table=2).json["detail"]
    day.play()
    day.do("seal")
    assert len(day.bundle().bundle.events) == 5


@pytest.fixture
def upset(club):
    """A day whose last qualifier wins the final."""
    day = Day(club, NAMES[:4], published=True)
    day.play()
    day.begin("cut")
    day.do("result", table=1, places=[4, 3, 2, 1])
    return day


def test_after_the_seal_every_table_gives_the_final_order(club, upset):
    upset.do("seal")

    def order(query=""):
        table = club.visitor.get(f"{upset.league}/standings?form=official{query}").json
        return table["stage"], [row["player"] for row in table["standings"]]

    assert order() == ("final", ["Dee", "Cho", "Ben", "Ana"])
    assert order("&stage=qualifying") == ("qualifying", NAMES[:4])
    assert "1,Dee,1,1,0,4" in club.visitor.get(f"{upset.league}/standings?format=csv").text
    dee = page(club, f"{upset.league}/players/{upset.now['final'][0]['player_id']}")
    assert re.search(r">Rank<.*<b>1</b>.*Rank before the final 4<", dee, re.S)


def test_a_sealed_day_keeps_its_code_and_offers_no_change(app, club, upset):
    match = f"/matches/{upset.tables[0]['match']}"
    phone = Client(app, Browser(app, club.scorer).link_from(f"{match}/link").split("/")[-1])
    upset.do("seal")

    def code():
        return re.search(r"Seal</dt><dd><code>([^<]+)", page(club, f"{upset.path}/report"))[1]

    sealed = code()
    found(club, name="Later")

    assert code() == sealed
    assert phone.http.post(f"{match}/rematch", headers=phone.headers).status_code == 409
    offered = page(club, match) + page(club, f"{match}/score")
    assert not re.search("Dispute this|Rule on|Undo|to confirm|Edit result", offered)


def test_a_preview_says_that_the_champion_would_change(club, upset):
    change = ruling(remedies=[{"forfeit": "Dee"}])

    [own] = club.referee.post(f"/matches/{upset.tables[0]['match']}/preview", change).json[
        "leagues"
    ]

    assert {row["player"]: row["after"]["rank"] for row in own["final"]}["Cho"] == 1
