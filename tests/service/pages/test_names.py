"""A name stays whole, and tells one person from another, wherever it is typed or shown."""

import re
from html import unescape

import pytest

from tests.support.leagues import found, played, player
from tests.support.logs import event, start
from tests.support.tournaments import Day


def test_an_alias_with_a_comma_survives_the_next_save(club, signed_in):
    aki = club.organiser.post("/players", {"name": "Aki", "aliases": ["Tanaka, Aki", "AT"]}).json
    browser, page = signed_in(club.organiser), f"/players/{aki['id']}"
    shown = re.search(r'name="aliases"[^>]*>([^<]*)<', browser.get(page).text)[1]

    browser.post(page, {"name": "Aki", "aliases": unescape(shown).replace("\n", "\r\n")})

    assert club.viewer.get(page).json["aliases"] == ["AT", "Tanaka, Aki"]


def test_a_game_with_a_comma_is_one_game_in_a_leagues_settings(club, signed_in):
    signed_in(club.organiser).post("/leagues", {"name": "Rails", "games": "Ticket, Please\nGo"})

    assert club.viewer.get("/leagues").json["leagues"][0]["games"] == ["Ticket, Please", "Go"]


@pytest.mark.parametrize(
    ("typed", "entered"),
    [
        ("Park, Jiwoo", ["Park, Jiwoo"]),
        ("Park, Jiwoo\r\n\r\nAna\r\n", ["Ana", "Park, Jiwoo"]),
        ("Name\nPark, Jiwoo\nKim, Minji", ["Kim, Minji", "Park, Jiwoo"]),
        ("1. Park, Jiwoo\n2, Ana", ["Ana", "Park, Jiwoo"]),
        ("Name,Club\nAna,Busan\nBen,Seoul", ["Ana", "Ben"]),
        ("이름\t지역\nPark, Jiwoo\t부산\nAna\t서울", ["Ana", "Park, Jiwoo"]),
        ("Ana, Ben, Cho", []),
    ],
)
def test_a_pasted_roster_has_one_name_on_each_line(club, signed_in, typed, entered):
    day = Day(club, ["Zed"])

    answer = signed_in(club.organiser).post(f"{day.path}/roster", {"names": typed})

    assert answer.status_code == (303 if entered else 422)
    assert list(day.column("status", "entries")) == [*entered, "Zed"]


def test_an_exported_table_tells_namesakes_apart(club):
    league = found(club)
    kims = [club.organiser.post("/players", {"name": "Kim"}).json["id"] for _ in range(2)]
    seated = [{"name": label, "id": id} for label, id in zip("AB", kims, strict=True)]
    club.scorer.record([start("Go", seated), event("result", places={"A": 1})])

    table = club.viewer.get(f"{league}/standings?format=csv").text

    assert len(set(re.findall(r"Kim #\d{3}", table))) == 2


def test_an_erased_member_is_not_seated_entered_or_waiting_to_join(club, signed_in):
    club.scorer.post("/night/presence", {"arrived": ["Ana", "Ben", "Cho"]})
    drawn = club.scorer.post("/night/draw", {"game": "Go", "table_size": 3}).json
    signed_in().post(f"/clubs/{club.id}/me", {"name": "Ana"})

    club.organiser.delete(f"/players/{(ana := player(club, 'Ana'))}")

    assert [one["name"] for one in club.viewer.get("/night").json["here"]] == ["Ben", "Cho"]
    assert club.organiser.get("/phones").json["requests"] == []
    refused = [
        club.scorer.post("/night/tables", drawn),
        club.scorer.post("/night/presence", {"arrived": [ana]}),
        Day(club, ["Ben"]).ask("people", change="check_in", players=[ana]),
    ]
    assert ["was erased" in answer.json["detail"] for answer in refused] == [True] * 3


def test_erasing_takes_an_imports_choices_without_showing_them(club, signed_in):
    league = found(club)
    club.scorer.record(played("Annabel Ben"))
    annabel = player(club, "Annabel")
    query = f"league={league.split('/')[-1]}&name=a.csv&player=Anabel={annabel}"
    imported = club.organiser.post(f"/imports?{query}", data="date,Anabel,Ben\n2026-03-05,3,1\n")
    assert (imported.status_code, "Annabel" in club.organiser.get("/club/events").text) == (
        201,
        True,
    )

    page = signed_in(club.organiser).get(f"/players/{annabel}/erase").text
    club.organiser.delete(f"/players/{annabel}")

    assert 'name="keep"' not in page
    assert not re.search("Ann?abel", club.organiser.get("/club/events").text)
