import json
import re
from itertools import islice

import pytest

from events.games.jungle_speed.studying import Cause, Study, Swing
from events.games.simulation import simulate
from service.application.club.profiles import Studied
from service.pages.games.jungle_speed.habits import Habits
from tests.support.forms import Browser
from tests.support.leagues import found, played, player, standings
from tests.support.logs import hasty_ben
from tests.support.tournaments import Day


@pytest.fixture
def page(app, club):
    return Browser(app, club.viewer)


def pages_of(club, league, name):
    standings(club, league)
    return f"/players/{player(club, name)}", f"{league}/players/{player(club, name)}"


def test_a_page_leads_with_form_rank_and_the_latest_results(club, page):
    league = found(club)
    for day in range(1, 8):
        order = "Ben Ana Cho" if day < 4 else "Ana Ben Cho"
        club.scorer.record(played(order, f"2026-03-0{day}", "Hive" if day == 7 else "Azul"))

    for path in pages_of(club, league, "Ana"):
        text = page.reads(path)

        assert "2221111 Won 4 of the last 7." in text
        assert "1 / 3 No change since 6 Mar 2026" in text
        assert "Latest results 1 Hive · Place 1 of 3 Against Ben, Cho 7 Mar 2026 1 Azul" in text
        assert "2 Mar 2026" not in text
    assert "2 / 3 ▼ Down 1 since 6 Mar 2026" in page.reads(pages_of(club, league, "Ben")[1])


def test_the_folds_hold_every_result_and_the_whole_record(club, page):
    league = found(club)
    for day in range(1, 8):
        club.scorer.record(played("Ana Ben", f"2026-03-0{day}"))

    for path in pages_of(club, league, "Ben"):
        folds = re.findall(r'data-loads="([^"?]*)', page.get(path).text)
        assert "Against Ahead Level Behind Ana 0 0 7" in _cells(page.get(folds[-1]).text)
    assert page.get(folds[0]).text.count("Place 2 of 2") == 7


def _cells(html):
    return " ".join(re.sub(r"<[^>]*>", " ", html).split())


def test_a_tournaments_result_names_its_round_and_table_for_those_who_may_know(app, club, page):
    (day := Day(club, ["Ana", "Ben", "Cho", "Dee"])).play()
    league = found(club, published=True)
    in_the_club, in_the_league = pages_of(club, league, "Ana")

    assert "Open · Round 1 · Table 1" in page.reads(in_the_club)
    assert "· Round 1 · Table 1" in page.reads(pages_of(club, day.league, "Ana")[1])
    assert "Round 1" not in Browser(app).reads(in_the_league)


def test_habits_are_told_from_three_full_logs_and_not_from_two(club, page):
    league = found(club)
    for _ in range(2):
        club.scorer.record(hasty_ben())
    assert not any("Practise" in page.reads(path) for path in pages_of(club, league, "Ben"))

    for _ in range(2):
        club.scorer.record(hasty_ben())

    for path in pages_of(club, league, "Ben"):
        text = page.reads(path)
        assert "Only 0 of 12 duels were won, and grabs come 90 ms after the others'." in text
        assert "400 msBen310 msOpponents" in text
        assert "Duels won and lost Ana0\N{EN DASH}12" in text
        assert "thin cross≠ cross\N{MULTIPLICATION SIGN} 4" in text


def test_a_player_who_is_quicker_than_the_field_is_not_told_to_grab_sooner():
    lost = [Swing(n, Cause.DUEL, 1, [0]) for n in range(10)]
    study = Study(lost, {0: [300] * 10, 1: [400] * 10}, has_gaps=False)

    what, _ = Habits([Studied(study, 0, {0: "Ana", 1: "Ben"})]).advice

    assert str(what) == "Practise against Ben, the hardest to beat."


def test_habits_follow_a_merge(club, page):
    for name in ("Ben", "Ben", "Benjamin"):
        club.scorer.record([_renamed(one, name) for one in hasty_ben()])
    into = {"into": player(club, "Benjamin")}
    [ben] = (one for one in club.viewer.get("/players").json["players"] if one["name"] == "Ben")

    club.organiser.call("PUT", f"/players/{ben['id']}/merge", into)

    assert "Duels won and lost Benjamin9\N{EN DASH}0" in page.reads(
        f"/players/{player(club, 'Ana')}"
    )
    assert "From the latest 3 matches" in page.reads(f"/players/{into['into']}")


def _renamed(event, name):
    return json.loads(json.dumps(event).replace("Ben", name))


def test_the_sources_of_a_pickers_money_are_those_of_their_receipts(club, page):
    logs = (simulate("speedy-pickers", seed, ["Ana", "Ben", "Cho"]) for seed in range(30))
    matches = [
        club.scorer.record(log)
        for log in islice((one for one in logs if "employee" in str(one[0])), 3)
    ]
    boards = (club.viewer.get(f"{match}/scoreboard").json["scoreboard"] for match in matches)
    earned = sum(line["score"] for board in boards for line in board if line["player"] == "Ana")

    text = page.reads(f"/players/{player(club, 'Ana')}").partition("What earns the money")[2]

    assert sum(map(int, re.findall(r"\$(\d+)", text))) == earned > 0


@pytest.mark.parametrize(("system", "first"), [("openskill", "1069?"), ("elo", "1016?")])
def test_a_rating_starts_at_a_thousand_and_is_provisional_at_first(club, page, system, first):
    league = found(club, scoring={"rating": system})
    club.scorer.record(played("Ana Ben"))
    raw = standings(club, league)[0]["rating"]
    assert f"Rating {first}" in page.reads(pages_of(club, league, "Ana")[1])
    assert raw == {"openskill": 3.44, "elo": 1016}[system]

    for _ in range(9):
        club.scorer.record(played("Ana Ben"))

    assert re.search(r"Rating \d{4} ", page.reads(pages_of(club, league, "Ana")[1]))


@pytest.mark.parametrize(
    ("language", "written"),
    [("en-US,en", "Mar 5, 2026"), ("en-GB,en-US", "5 Mar 2026"), ("ko", "2026년 3월 5일")],
)
def test_a_shared_page_writes_a_day_as_each_reader_does(app, club, language, written):
    league, stranger = found(club, published=True, starts="2026-03-05"), Browser(app)
    stranger.get(league, headers={"Accept-Language": "en-AU"})

    assert written in stranger.reads(league, headers={"Accept-Language": language})


def test_a_won_tie_is_told_in_plain_words(club, page):
    league = found(club)
    for order in ("Ana Ben Cho", "Dee Ben Ana"):
        club.scorer.record(played(order))

    assert "Level, but more first places: 1 against 0" in page.reads(league)
