"""Finding a match, a page of an earlier day, and what travels: previews and the static site."""

import io
import re
from zipfile import ZipFile

import pytest

from events.ledger.verify import read_bundle, verify
from service.pages.leagues.figures import fitted
from tests.support.leagues import circuit, end, found, played, player, points
from tests.support.logs import event, start
from tests.support.tournaments import Day


def listed(page):
    return re.findall(r"<strong>(\w+) ★", page.text)


def test_matches_are_listed_by_when_they_were_played_page_by_page(club, signed_in, monkeypatch):
    monkeypatch.setattr("service.pages.matches.match_lists._PAGE", 2)
    club.scorer.record([start("Azul", ["Today", "Ben"]), event("result", places={"Today": 1})])
    for name, day in (("May", "2020-05-01"), ("Later", "2999-01-01"), ("March", "2020-03-01")):
        club.scorer.record(played(f"{name} Ben", day))
    viewer = signed_in(club.viewer)

    assert [listed(viewer.get(f"/matches?page={n}")) for n in (1, 2)] == [
        ["Later", "Today"],
        ["May", "March"],
    ]
    assert listed(viewer.get("/matches?text=MA&since=2020-04-01")) == ["May"]
    assert listed(viewer.get("/matches?text=%25")) == []


def test_a_league_lists_its_own_and_any_match_can_be_left_out_and_counted_again(club, signed_in):
    league, organiser = found(club, games=["Azul"], published=True), signed_in(club.organiser)
    match = club.scorer.record(played("Ana Ben"))[9:]
    club.scorer.record(played("Cho Ben", game="Go"))
    points(club, league)
    assert listed(signed_in().get(f"{league}/matches?all=yes")) == ["Ana"]

    back = organiser.post(
        f"{league}/decisions", {"match": match, "back": "all=yes&text=ana"}
    ).location

    assert (listed(organiser.get(back)), "Count it" in organiser.get(back).text) == (["Ana"], True)
    assert points(club, league) == {}


def test_a_page_of_an_earlier_day_shows_nothing_later(club, signed_in):
    league = found(club)
    for log in (played("Ana Ben"), played("Ana Ben"), played("Cho Ana", "2026-04-01", "Go")):
        club.scorer.record(log)
    end(club, league)
    points(club, league)
    viewer, then = signed_in(club.viewer), "?date=2026-03-31"

    pages = [
        viewer.get(path + then).text for path in (league, f"{league}/players/{player(club, 'Ana')}")
    ]
    pages.append(club.viewer.get(f"{league}/results{then}").text)

    assert not re.search(r"Cho\b|\bGo\b|2026-04-01|Champion|Keep a photo", " ".join(pages))


def test_the_front_page_shows_what_is_current_and_puts_the_past_away(club, signed_in):
    old, organiser = found(club, name="Old", ends="2026-03-31"), signed_in(club.organiser)
    assert "earlier matches too" not in organiser.get("/leagues/new").text
    for log in (played("Ana Ben"), played("Cho Ben", "2026-04-01")):
        club.scorer.record(log)
    end(club, old)
    club.organiser.post(f"{old}/next", {"name": "New"})

    current, past = organiser.get("/").text.split("<summary>Past")

    assert re.search(r"New</strong>.*From 1 Apr 2026.*Cho</span><span>100<", current, re.DOTALL)
    assert ("Old" in current, "🏆 Ana" in past) == (False, True)
    assert "earlier matches too" in organiser.get("/leagues/new").text


def test_new_match_asks_about_a_misspelt_game_and_a_day_of_an_ended_season(club, signed_in):
    league = found(club, ends="2026-03-31")
    club.scorer.record(played("Ana Ben", game="스플렌더"))
    end(club, league)
    form = {
        "other": "스플랜더",
        "played": "2026-03-06",
        "name.0": "Ana",
        "name.1": "Ben",
        "winner": 0,
    }

    asked = signed_in(club.scorer).post("/matches", form).json

    assert re.search("The club has 스플렌더.*Spring has ended", asked["detail"])


@pytest.mark.parametrize(
    ("column", "shown"),
    [
        ([1566.67, 1500, 33.33], ["1567", "1500", "33"]),
        ([1500.33, 1500], ["1500.3", "1500"]),
        ([66.67, 50], ["66.7", "50"]),
        ([7.5, 2.25, 0, -0.01], ["7.5", "2.25", "0", "-0.01"]),
        ([400, -0.33], ["400", "0"]),
    ],
)
def test_points_have_only_the_decimals_that_matter(column, shown):
    assert list(map(fitted(column), column)) == shown


def test_a_published_page_has_a_preview_in_which_names_stay_text(club, signed_in):
    league = found(club, name='"><b>', published=True)
    match = club.scorer.record(played('A"na Ben'))
    points(club, league)

    table, replay = (signed_in().get(path).text for path in (league, match))

    assert '"og:description" content="1. A&#34;na · 2. Ben"' in table
    assert '"og:title" content="&#34;&gt;&lt;b&gt;"' in table
    assert '"og:description" content="5 Mar 2026 · Won by A&#34;na"' in replay


def test_each_kind_is_exported_as_a_site_that_stands_alone_and_verifies(club, signed_in):
    season, day = found(club, games=["Azul"]), Day(club)
    club.scorer.record(played("<i>Zed Ana"))
    day.play()
    day.begin("cut")
    day.finish()
    day.do("seal")
    end(club, season)

    for league in (season, day.league, circuit(club, season, day.league)):
        answer = signed_in(club.viewer).get(f"{league}/site.zip", headers={"Accept-Language": "ko"})
        site = ZipFile(io.BytesIO(answer.data))
        korean, english = (site.read(name).decode() for name in ("index.html", "en.html"))

        assert ("순위" in korean, "Rank" in english, "<i>" in english) == (True, True, False)
        assert set(re.findall(r'(?:href|src)="([^#"]+)"', korean + english)) == set(site.namelist())
        assert verify(read_bundle(site.read("bundle.json"))).bundle.id == league[9:]


def test_a_stranger_cannot_search_by_an_alias_or_export_a_site(club, signed_in):
    league = found(club, published=True)
    club.scorer.record(played("Ana Ben"))
    club.organiser.patch(f"/players/{player(club, 'Ana')}", {"aliases": ["Realname"]})
    points(club, league)

    found_by = [
        listed(signed_in(who).get(f"{league}/matches?text=realn")) for who in (club.viewer, None)
    ]

    assert found_by == [["Ana"], []]
    assert signed_in().get(f"{league}/site.zip").status_code == 401
