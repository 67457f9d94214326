import json
import re
from html import unescape

import pytest

from tests.support.forms import Browser
from tests.support.leagues import end, found, mentions, played, player, standings
from tests.support.logs import event, start


@pytest.fixture
def season(club):
    """Ana wins the first four of seven nights, and Cho the rest. Dee comes once."""
    league = found(club, published=True)
    for day in range(1, 8):
        club.scorer.record(played("Ana Ben Cho" if day < 5 else "Cho Ben Ana", f"2026-03-0{day}"))
    for score in (70, 95, 80):
        result = event("result", scores={"Ben": score, "Dee": 60})
        club.scorer.record([start("Hive", ["Ben", "Dee"], played="2026-03-08"), result])
    club.scorer.record(played("Ana Ben", "2026-03-08", "Go"))
    standings(club, league)
    return league


def pictures(page, path):
    found = re.findall(r'data-picture="([^"]*)"', page.get(path).text)
    return {one["title"]: one for one in (json.loads(unescape(text)) for text in found)}


def test_a_review_gives_each_award_with_its_figure_and_its_method(app, club, season):
    end(club, season)

    blocks = pictures(Browser(app), f"{season}/review")["Spring"]["blocks"]

    assert [block[:3] for block in blocks] == [
        ["Champion", "Ben", "Points: 650"],
        ["Azul · Best at this game", "Ana", "57.1 points a match"],
        ["Hive · Best at this game", "Ben", "100 points a match"],
        ["Most improved", "Cho", "Up by 75 points a match"],
        ["Best attendance", "Ana, Ben", "Came on 8 of 8 days"],
        ["Most wins", "Ana", "5 wins"],
        ["Longest run", "Ana", "4 wins in a row"],
        ["Hive · Record score", "Ben", "A score of 95"],
        ["Old rivals", "Ana, Ben", "Met 8 times"],
    ]
    assert all(block[3].endswith(".") for block in blocks)


def test_each_member_has_a_card(app, club, season):
    end(club, season)

    cards = pictures(Browser(app), f"{season}/review")

    assert cards.keys() == {"Spring", "Ana", "Ben", "Cho", "Dee"}
    assert [block[:3] for block in cards["Dee"]["blocks"]] == [
        ["Rank", "4 / 4", "Points 0"],
        ["Wins", "0 / 3", ""],
        ["Days of play", "1 / 8", ""],
        ["Met most often", "Ben", "Finished ahead of them in 0 of 3"],
    ]


def test_only_an_ended_season_has_a_review_and_a_final_projector(app, club, season):
    page = Browser(app, club.viewer)
    assert "once it has ended" in page.get(f"{season}/review").text
    assert "Provisional" in page.reads(f"{season}/projector")

    end(club, season)

    assert "Provisional" not in page.reads(f"{season}/projector")
    assert "Most improved Cho" in page.reads(f"{season}/review/projector")
    end(club, season, "DELETE")
    assert page.get(f"{season}/review").status_code == 404


def test_an_erased_player_leaves_the_review_and_a_name_stays_text(app, club, season):
    end(club, season)
    page = Browser(app, club.viewer)
    page.get(f"{season}/review")

    club.organiser.delete(f"/players/{player(club, 'Cho')}")
    club.organiser.patch(f"/players/{player(club, 'Ben')}", {"name": "<b>Ben & Co"})

    assert not mentions(page.get(f"{season}/review").text, "Cho")
    assert "Champion <b>Ben & Co" in page.reads(f"{season}/review")
    assert pictures(page, f"{season}/review")["Spring"]["blocks"][0][1] == "<b>Ben & Co"
