"""A seat keeps its number on the slip, whatever is mended around it."""

import pytest

from tests.support.forms import Browser
from tests.support.logs import dispute, event, ruling
from tests.support.tournaments import NAMES, Day, seats


@pytest.fixture
def day(club):
    (day := Day(club, cut=0)).begin()
    return day


def places(table):
    return {seat["player"]: seat["place"] for seat in table["seats"]}


def desk(day):
    return Browser(day.club.app, day.club.referee)


def test_a_newcomer_takes_the_line_of_the_no_show(day):
    absent, *others = seats(day.tables[0])
    day.do("people", change="no_show", players=[absent])
    day.do("people", change="late_entry", players=["Zed"])

    day.do("move", player="Zed", table=1)
    day.do("result", table=1, places=[1, 2, 3, 4])

    assert places(day.tables[0]) == dict(zip(["Zed", *others], [1, 2, 3, 4], strict=True))
    assert day.bundle()


def test_with_two_lines_free_the_desk_says_which(day):
    one, stays, other, last = seats(day.tables[0])
    day.do("people", change="no_show", players=[one, other])
    day.do("people", change="late_entry", players=["Zed"])

    assert "1, 3, 5" in day.ask("move", player="Zed", table=1).json["detail"]
    day.do("move", player="Zed", table=1, seat=3)

    assert [(s["seat"], s["player"]) for s in day.tables[0]["seats"]] == [
        (2, stays),
        (3, "Zed"),
        (4, last),
    ]


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ([3, None, 1, 2], [3, 1, 2]),
        ([3, 1, 2], [3, 1, 2]),
        ([1, 2, 3, 4], "Seat 2 of table 1 is empty"),
        ([1, None, 2], "has 4 seats"),
    ],
)
def test_a_seat_that_was_given_up_stays_on_the_slip(day, typed, expected):
    day.do("move", player=seats(day.tables[0])[1], table=2)

    answer = day.ask("result", table=1, places=typed)

    if isinstance(expected, str):
        assert expected in answer.json["detail"]
    else:
        assert list(places(day.tables[0]).values()) == expected


def test_the_desk_reads_a_slip_back_and_says_when_it_is_out_of_date(day):
    first, moved, *_ = seats(day.tables[0])
    asked = f"{day.path}/slip?line=1+4+3&round=1"
    before = desk(day).get(asked).text

    day.do("move", player=moved, table=2)

    assert (f"{first} → <b>4</b>" in before, f"{moved} → <b>3</b>" in before) == (True, True)
    assert ["out of date" in text for text in (before, desk(day).get(asked).text)] == [False, True]


@pytest.mark.parametrize("slip", ["keep_places", "take_back"])
def test_a_mix_up_that_is_found_after_the_slips_can_be_mended(day, slip):
    day.finish()
    before = list(map(places, day.tables))
    one, other = seats(day.tables[0])[2], seats(day.tables[1])[0]
    assert "has a result" in day.ask("swap", one=one, other=other).json["detail"]

    day.do("swap", one=one, other=other, slip=slip)

    trade = {one: other, other: one}
    kept = [{trade.get(name, name): place for name, place in own.items()} for own in before]
    blank = list(map(dict.fromkeys, kept))
    assert list(map(places, day.tables)) == (kept if slip == "keep_places" else blank)
    assert day.bundle()


def test_no_play_or_open_dispute_is_lost_unasked(club, day):
    one, other = (seats(table)[0] for table in day.tables)
    match = f"/matches/{day.tables[0]['match']}"

    def swapping():
        return day.ask("swap", one=one, other=other, slip="take_back")

    club.scorer.post(f"{match}/events", [event("foul", player=one), dispute(2, by=one)])
    assert "open dispute" in swapping().json["detail"]
    club.referee.post(f"{match}/events", ruling(dispute=3, decision="rejected"))
    assert "Remove its match" in swapping().json["detail"]
    club.referee.post(f"{match}/removal", {"reason": "The wrong people sat here"})
    assert swapping().status_code == 200


def test_the_desk_names_someone_who_is_back_and_has_no_seat(day):
    (gone, one, *_), (other, *_) = map(seats, day.tables)
    day.do("people", change="withdrawal", players=[gone])
    day.do("swap", one=one, other=other)

    day.do("reversal", player=gone, change="withdrawal")

    assert f"no seat in this round: {gone}." in desk(day).get(f"{day.path}/desk").text
    day.do("move", player=gone, table=1)
    assert seats(day.tables[0])[:2] == [gone, other]


def test_a_call_from_the_page_of_a_mended_table_reaches_the_desk(club, day):
    old = day.tables[0]["match"]
    day.do("swap", one=seats(day.tables[0])[0], other=seats(day.tables[1])[0])

    answer = Browser(club.app, club.scorer).post(f"/matches/{old}/call", {"waiting": "yes"})

    assert (day.tables[0]["calling"], day.tables[0]["match"] in answer.location) == (True, True)
    assert "table 1 is calling" in desk(day).get(f"{day.path}/desk").text


@pytest.mark.parametrize("leaving", [1, 2])
def test_a_walkover_or_an_empty_table_waits_for_no_protest(club, leaving):
    (day := Day(club, NAMES[:2], cut=0)).begin()

    day.do("people", change="no_show", players=NAMES[:leaving])

    assert day.tables[0]["state"] == "confirmed"


def test_a_slips_phone_is_shown_no_link_that_it_cannot_follow(app, club, day):
    link = Browser(app, club.scorer).link_from(f"/matches/{day.tables[0]['match']}/link")
    (phone := Browser(app)).get(link)
    day.finish()
    day.begin()

    pages = {one for one in phone.links(day.path) if day.id in one}
    links = {one for page in pages for one in phone.links(page) if one.startswith("/matches/")}

    assert len(pages) > 8
    assert [one for one in links if phone.get(one).status_code != 200] == []


def test_a_no_show_is_marked_on_a_new_slip_and_as_it_is_typed(day):
    absent = seats(day.tables[0])[1]
    day.do("people", change="no_show", players=[absent])

    pages = desk(day).post(f"{day.path}/slips"), desk(day).get(f"{day.path}/slip?line=1")

    assert [f"{absent} <small>No-show" in page.text for page in pages] == [True, True]
