"""Ending a season, starting the next, circuits, and the club's list of games."""

from datetime import UTC, datetime

import pytest

from events.ledger.account import Account
from events.ledger.notes import NotProved
from events.ledger.verify import read_bundle, verify
from tests.support.forgeries import season_ended_on_another_table
from tests.support.leagues import circuit, end, found, played, player, points, standings
from tests.support.logs import dispute, ruling
from tests.support.tournaments import Day

SHEET = "date,Ana,Ben\n2026-03-05,9,1\n2026-04-05,1,9\n"


def proved(client, league, query=""):
    account = Account(verify(read_bundle(client.get(f"{league}/bundle{query}").data)))
    return account, " ".join(map(str, account.proved())), " ".join(map(str, account.not_proved()))


def test_an_ended_season_keeps_its_table_until_it_is_reopened(club):
    league, match = found(club), club.scorer.record(played("Ana Ben"))
    assert end(club, league).status_code == 204
    club.scorer.record(played("Ben Cho"))

    refused = [
        club.referee.post(f"{match}/events", ruling(remedies=[{"forfeit": "Ana"}])),
        club.referee.post(f"{match}/edit", {"reason": "The date", "played": "2020-01-01"}),
        club.referee.post(f"{league}/adjustments", {"player": "Ana", "points": -1, "reason": "x"}),
        club.organiser.patch(league, {"scoring": {"best": 1}}),
        club.organiser.delete(league + match),
        club.organiser.post(f"/imports?league={league[9:]}", data=SHEET),
        club.organiser.call("PUT", f"{match}/players/0", {"id": player(club, "Cho")}),
    ]

    assert [answer.status_code for answer in refused] == [409] * len(refused)
    assert points(club, league) == {"Ana": 100, "Ben": 0}
    assert "the season was ended" in proved(club.viewer, league)[1]
    assert club.organiser.patch(league, {"published": True}).status_code == 200
    end(club, league, "DELETE")
    assert points(club, league) == {"Ana": 100, "Ben": 100, "Cho": 0}


def test_a_season_does_not_end_without_a_champion_or_with_a_dispute_open(club):
    league = found(club, scoring={"min_played": 2})
    match = club.scorer.record(played("Ana Ben"))
    assert "no champion" in end(club, league).json["detail"]

    running = club.scorer.record(played("Ana Ben")[:1])
    assert end(club, league).json["matches"] == [running[9:]]

    club.scorer.post(f"{match}/events", dispute(2, by="Ben"))

    assert end(club, league).json["matches"] == [match[9:]]


def test_no_merge_or_withdrawal_changes_an_ended_table(club):
    league = found(club)
    imported = club.organiser.post("/imports", data=SHEET).json["id"]
    club.scorer.record(played("Anna Cho"))
    end(club, league)
    newer = club.organiser.post("/players", {"name": "Chloe"}).json["id"]

    def merge(name, into):
        return club.organiser.call("PUT", f"/players/{player(club, name)}/merge", {"into": into})

    assert merge("Anna", player(club, "Ben")).status_code == 409
    assert club.organiser.delete(f"/imports/{imported}").status_code == 409
    assert merge("Cho", newer).status_code == 200
    assert (4, "Chloe", 0) in proved(club.viewer, league)[0].rows


def test_verify_holds_a_season_to_the_table_that_it_ended_with(club, monkeypatch):
    bundle = season_ended_on_another_table(club, monkeypatch)

    with pytest.raises(NotProved, match="the season ended with"):
        verify(read_bundle(bundle))


@pytest.mark.parametrize(
    ("dates", "expected"),
    [
        (("2025-12-01", "2026-02-28"), ("2026-03-01", "2026-05-31")),
        (("2026-03-05", "2026-03-18"), ("2026-03-19", "2026-04-01")),
        ((None, "2026-03-18"), ("2026-03-19", None)),
    ],
)
def test_the_next_season_has_the_same_settings_and_length(club, dates, expected):
    scoring = {"rank_by": "mean", "min_played": 3, "points": "3,1"}
    league = found(club, starts=dates[0], ends=dates[1], games=["Azul"], scoring=scoring)

    new = club.organiser.post(f"{league}/next", {"name": "Summer"}).json

    assert (new["starts"], new["ends"]) == expected
    assert (new["games"], new["scoring"]) == (["Azul"], club.viewer.get(league).json["scoring"])


def test_a_season_that_ends_today_hands_over_without_sharing_or_losing_a_match(club):
    league, today = found(club), str(datetime.now(UTC).date())
    club.scorer.record(played("Ana Ben", today))
    assert club.organiser.post(f"{league}/next", {"name": "Summer"}).status_code == 409
    end(club, league)
    new = f"/leagues/{club.organiser.post(f'{league}/next', {'name': 'Summer'}).json['id']}"

    club.scorer.record(played("Cho Ben", today))

    assert [points(club, one) for one in (league, new)] == [
        {"Ana": 100, "Ben": 0},
        {"Cho": 100, "Ben": 0},
    ]


def test_a_league_can_count_what_was_imported_into_another(club):
    march, april = found(club, ends="2026-03-31"), found(club, name="April", starts="2026-04-01")
    imported = club.organiser.post(f"/imports?league={march[9:]}&name=y", data=SHEET).json["id"]
    assert points(club, april) == {}

    club.organiser.patch(april, {"all_imports": True})

    assert points(club, april) == {"Ben": 100, "Ana": 0}
    assert proved(club.viewer, april)[0].rows[0] == (1, "Ben", 100)
    assert club.organiser.post(f"/imports?league={april[9:]}&name=Y", data=SHEET).status_code == 409
    club.organiser.delete(f"/imports/{imported}")
    assert points(club, april) == {}


@pytest.fixture
def stages(club):
    """Cho wins a public season, and Ana a private tournament."""
    season = found(club, games=["Azul"], published=True)
    club.scorer.record(played("Cho Ben Ana"))
    day = Day(club, ["Ana", "Ben", "Cho"], cut=0)
    day.play()
    club.referee.post(
        f"{day.league}/adjustments", {"player": "Cho", "points": -1, "reason": "Rude"}
    )
    return season, day


def test_a_circuit_adds_up_final_places_with_weights_and_the_best_few(club, stages):
    season, day = stages
    year = circuit(club, {"league": season[9:], "weight": 1.5}, day.league)
    assert points(club, year) == {}

    end(club, season)
    day.do("seal")

    assert points(club, year) == {"Cho": 52.5, "Ana": 47.5, "Ben": 45}
    club.organiser.patch(year.replace("leagues", "circuits"), {"scoring": {"best": 1}})
    ana = next(row for row in standings(club, year) if row["player"] == "Ana")
    assert [
        (r["game"], r["place"], r["weight"], r["points"], r["dropped"]) for r in ana["results"]
    ] == [
        ("Spring", 3, 1.5, 22.5, True),
        ("Open", 1, 1, 25, False),
    ]
    day.do("reopening", reason="A slip was misread")
    assert points(club, year)["Ana"] == 22.5


def test_a_circuits_bundle_proves_each_stage_that_its_reader_may_see(club, stages):
    season, day = stages
    year = circuit(club, season, day.league, published=True)
    end(club, season)
    day.do("seal")

    whole, for_an_official, _ = proved(club.referee, year, "?private=true")
    part, for_anyone, unproved = proved(club.visitor, year)

    assert (
        sorted(whole.rows) == sorted(part.rows) == [(1, "Ana", 40), (1, "Cho", 40), (3, "Ben", 36)]
    )
    assert "places of Open follow" in for_an_official
    assert "places of Spring follow" in for_anyone
    assert "places of Open follow" in unproved
    kinds = {one.leaf["event"]["type"] for one in part.verified.bundle.leaves}
    assert kinds.isdisjoint({"seating", "round_start", "adjustment", "attendance"})
    assert len(part.verified.bundle.events) == 1


def test_a_circuit_takes_no_circuit_and_no_stage_twice_and_a_tournament_no_mean(club):
    season = found(club)
    year = circuit(club, season)

    for stages in ([season, season], [year]):
        given = {"name": "Other", "stages": [{"league": one[9:]} for one in stages]}
        assert club.organiser.post("/circuits", given).status_code == 422
    by_mean = {"name": "Open", "game": "Go", "scoring": {"rank_by": "mean"}}
    assert club.organiser.post("/tournaments", by_mean).status_code == 422
    assert len(club.viewer.get("/leagues").json["leagues"]) == 2


def games(club):
    return {
        one["name"]: one["matches"]
        for one in club.viewer.get("/games").json["games"]
        if one["matches"]
    }


def test_merged_games_are_one_in_leagues_ratings_lists_and_bundles(club):
    league = found(club, games=["스플렌더"])
    for game in ("Splendor", "스플렌더", "스플랜더"):
        club.scorer.record(played("Ana Ben", game=game))
    assert points(club, league)["Ana"] == 100

    club.organiser.post("/games", {"name": "스플렌더", "aliases": ["스플랜더"]})
    club.organiser.post("/games", {"name": "Splendor", "aliases": ["스플렌더"]})

    assert (games(club), points(club, league)["Ana"]) == ({"Splendor": 3}, 300)
    assert {r["game"] for r in club.viewer.get(f"{league}/ratings").json["ratings"]} == {"Splendor"}
    for query in ("game=스플랜더", "text=splen", "text=플렌 ana"):
        assert len(club.viewer.get(f"/matches?{query}").json["matches"]) == 3
    assert club.viewer.get("/matches?text=splen cho").json["matches"] == []
    assert proved(club.viewer, league)[0].rows[0] == (1, "Ana", 300)
    club.organiser.post("/games", {"name": "Splendor", "aliases": ["스플렌더"]})
    assert games(club) == {"Splendor": 2, "스플랜더": 1}


def test_a_name_belongs_to_one_game_and_a_game_with_rules_keeps_its_own(club):
    club.organiser.post("/games", {"name": "Azul", "aliases": ["아줄"]})

    for game in (
        {"name": "Go", "aliases": ["아줄"]},
        {"name": "아줄"},
        {"name": "Go", "aliases": ["Jungle Speed"]},
    ):
        assert club.organiser.post("/games", game).status_code == 409


def test_an_import_follows_the_lists_scoring_direction(club):
    league = found(club, games=["Golf"])
    club.organiser.post("/games", {"name": "Golf", "aliases": ["골프"], "lowest_wins": True})

    club.organiser.post(
        f"/imports?league={league[9:]}", data="date,game,Ana,Ben\n2026-03-05,골프,80,72"
    )

    assert points(club, league) == {"Ben": 100, "Ana": 0}


def test_a_no_show_cannot_change_an_ended_season_that_counts_the_tournaments_matches(club):
    league, day = found(club), Day(club)
    day.begin()
    day.do("people", change="withdrawal", players=["Ana"])
    day.finish()
    assert "Seal that tournament" in end(club, league).json["detail"]
    day.do("seal")
    end(club, league)
    day.do("reopening", reason="A mistake")
    before = points(club, league)

    day.ask("people", change="no_show", players=["Ana"])

    assert points(club, league) == before
    assert "the season was ended" in proved(club.viewer, league)[1]


def test_a_circuit_counts_a_lone_champion_and_a_private_stages_substitute(club):
    season = found(club, games=["Azul"], scoring={"min_played": 2})
    for order in ("Ana Ben", "Ana Cho"):
        club.scorer.record(played(order))
    (day := Day(club, ["Ben", "Cho"], cut=0)).play()
    day.do("people", change="substitution", players=["Ben"], substitute="Zed")
    day.do("seal")
    end(club, season)

    year = circuit(club, season, day.league, published=True)

    assert sorted(proved(club.visitor, year)[0].rows) == [
        (1, "Ana", 25),
        (1, "Zed", 25),
        (3, "Cho", 18),
    ]
