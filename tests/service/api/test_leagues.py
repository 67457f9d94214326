import pytest
from sqlalchemy import delete, select

from projections.leagues import standings as projected
from tests.support.leagues import found, played, player, points, standings
from tests.support.logs import DUEL, claim, dispute, event, ruling
from tests.support.results import brief

LEAGUE_TABLES = (projected.standings, projected.ratings, projected.league_matches)
LEAGUE_TABLES += (projected.league_tables,)


def test_a_league_counts_the_finished_matches_of_its_dates_and_games(club):
    league = found(club, starts="2026-03-01", ends="2026-03-31", games=["AZUL"])
    for log in (played("Ana Ben"), played("Ben Ana", "2026-04-01"), played("Ben Ana", game="Go")):
        path = club.scorer.record(log)
    club.scorer.record(played("Ben Ana")[:1])
    assert points(club, league) == {"Ana": 100, "Ben": 0}

    club.organiser.call("PUT", league + path)
    assert points(club, league) == {"Ana": 100, "Ben": 100}

    club.organiser.patch(league, {"games": [], "ends": None})
    club.organiser.delete(league + path)
    assert [row["played"] for row in standings(club, league)] == [2, 2]


def test_a_match_is_dated_in_the_clubs_time_zone(club):
    league = found(club, starts="2026-04-01")
    club.scorer.record(played("Ana Ben", "2026-03-31T20:00Z"))
    assert points(club, league) == {}

    assert club.organiser.patch("/club", {"time_zone": "Seoul"}).status_code == 422
    club.organiser.patch("/club", {"time_zone": "Asia/Seoul"})

    assert standings(club, league)[0]["results"][0]["date"] == "2026-04-01"


def test_settings_penalties_and_their_revocation_are_events(club):
    league = found(club, scoring={"points": [5, 2], "rating": None})
    club.scorer.record(played("Ana Ben"))
    changed = club.organiser.patch(league, {"scoring": {"points": {"2": [9, 6]}}}).json["scoring"]
    penalty = {"id": "p1", "player": "ana", "points": -3.5, "reason": "Late", "public": True}
    for _ in range(2):
        club.referee.post(f"{league}/adjustments", penalty)

    assert (changed["points"], changed["rating"]) == ("2=9,6", None)
    assert brief(standings(club, league)) == [(1, "Ben", 6), (2, "Ana", 5.5)]
    assert standings(club, league)[1]["adjustments"][0]["reason"] == "Late"

    club.referee.delete(f"{league}/adjustments/p1")

    assert points(club, league) == {"Ana": 9, "Ben": 6}
    assert club.viewer.get(f"{league}/adjustments").json["adjustments"][0]["revoked"]
    history = club.viewer.get("/club/events").json["events"]
    assert [one["type"] for one in history] == ["league", "league", "adjustment", "revocation"]


@pytest.mark.parametrize(
    "settings",
    [
        {"starts": "2026-03-02", "ends": "2026-03-01"},
        {"scoring": {"points": "many"}},
        {"scoring": {"tiebreak": ["luck"]}},
        {"scoring": {"best": 0}},
        {"name": ""},
    ],
)
def test_bad_settings_found_nothing(club, settings):
    assert club.organiser.post("/leagues", {"name": "Spring"} | settings).status_code == 422
    assert club.viewer.get("/leagues").json["leagues"] == []


def test_standings_as_of_a_day(club):
    league = found(club)
    club.scorer.record(played("Ana Ben", "2026-03-05T23:00"))
    club.scorer.record(played("Ben Ana", "2026-03-06"))
    bonus = {"player": "Ben", "points": 1, "reason": "Hosted", "date": "2026-03-06"}
    club.referee.post(f"{league}/adjustments", bonus)

    assert points(club, league, "date=2026-03-05") == {"Ana": 100, "Ben": 0}
    assert standings(club, league, "date=2026-03-06") == standings(club, league)


def test_a_ruling_is_previewed_and_then_reflows_both_forms(club):
    league = found(club)
    path = club.scorer.record([*DUEL, event("stop"), dispute(4)])
    verdict = ruling(dispute=6, decision="upheld", changes=[{"replace": 4, "with": claim("Ana")}])
    assert points(club, league)["Ben"] == 100
    assert points(club, league, "form=official") == {}

    [preview] = club.referee.post(f"{path}/preview", verdict).json["leagues"]

    moves = [(c["player"], c["before"]["rank"], c["after"]["rank"]) for c in preview["provisional"]]
    assert moves == [("Ana", 4, 1), ("Ben", 1, 4)]
    assert [change["before"] for change in preview["official"]] == [None] * 4
    assert club.viewer.get(path).json["events"] == 6

    club.referee.post(f"{path}/events", verdict)

    assert points(club, league)["Ana"] == points(club, league, "form=official")["Ana"] == 100


@pytest.mark.parametrize("review", [event("undo", event=2), ruling(remedies=[{"annul": True}])])
def test_a_match_that_is_no_longer_finished_leaves_the_table(club, review):
    league = found(club)
    path = club.scorer.record(played("Ana Ben"))
    assert points(club, league)

    club.referee.post(f"{path}/events", review)

    assert points(club, league) == {}


def test_ratings_are_per_game_and_reflow_in_the_order_played(club):
    league = found(club, scoring={"rating": "elo"})
    for log in (played("Ana Ben", "2026-03-09"), played("Ana Ben", game="Go"), played("Ben Ana")):
        club.scorer.record(log)

    rows = club.viewer.get(f"{league}/ratings?player={player(club, 'Ana')}").json["ratings"]

    histories = {row["game"]: [step["rating"] for step in row["history"]] for row in rows}
    assert histories == {"Azul": [984, 1001.47], "Go": [1016]}


def test_a_players_record_adds_up_each_game(club):
    club.scorer.record([*DUEL, event("foul", player="Ben"), event("stop")])
    club.scorer.record(played("Ben Ana"))

    record = club.viewer.get(f"/players/{player(club, 'Ben')}/record").json

    assert (record["played"], record["wins"]) == (2, 2)
    assert (
        record["games"][0].items() >= {"game": "jungle-speed", "duels_won": 1, "fouls": 1}.items()
    )
    assert record["head_to_head"][0].items() >= {"player": "Ana", "played": 2, "ahead": 2}.items()


def test_duplicates_are_merged_and_the_merge_undone(club):
    league = found(club)
    club.scorer.record(played("Anna Ben"))
    club.scorer.record(played("Ana Ben"))
    merge, ana = f"/players/{player(club, 'Anna')}/merge", player(club, "Ana")

    assert club.organiser.call("PUT", merge, {"into": player(club, "Ben")}).status_code == 409
    assert club.organiser.call("PUT", merge, {"into": ana}).json["merged_into"] == ana
    assert club.scorer.post("/matches", played("Ana Anna")).status_code == 422
    club.scorer.record(played("Anna Ben"))
    assert points(club, league) == {"Ana": 300, "Ben": 0}
    assert len(club.viewer.get(f"/matches?player={ana}").json["matches"]) == 3

    club.organiser.delete(merge)

    assert points(club, league) == {"Anna": 200, "Ana": 100, "Ben": 0}


def test_a_match_is_moved_to_the_right_namesake(club):
    league = found(club)
    path, wrong = club.scorer.record(played("Kim Ben")), player(club, "Kim")
    right = club.organiser.post("/players", {"name": "Kim", "aliases": ["김"]}).json["id"]

    assert club.organiser.call("PUT", f"{path}/players/1", {"id": wrong}).status_code == 409
    club.organiser.call("PUT", f"{path}/players/0", {"id": right})
    club.scorer.record(played("김 Ben"))

    assert standings(club, league)[0].items() >= {"player_id": right, "points": 200}.items()
    assert club.viewer.get(f"/matches?player={wrong}").json["matches"] == []
    assert len(club.viewer.get(f"/matches?player={right}").json["matches"]) == 2


@pytest.mark.parametrize("view", ["", "/standings", "/ratings", "/results", "/adjustments"])
def test_a_league_and_its_matches_are_private_until_it_is_published(club, other_club, view):
    league, path = found(club), club.scorer.record(played("Ana Ben"))
    assert club.visitor.get(league + view).status_code == 401
    assert other_club.organiser.get(league + view).status_code == 404

    club.organiser.patch(league, {"published": True})
    standings(club, league)

    assert club.visitor.get(league + view).status_code == club.visitor.get(path).status_code == 200
    assert other_club.organiser.patch(league, {"name": "Mine"}).status_code == 404


def test_a_rebuild_gives_the_same_league(club, running):
    league = found(club)
    club.scorer.record(played("Ana Ben Cho"))
    standings(club, league)

    def rows(statement):
        with running.database.writing() as connection:
            own = [
                statement(t).where(t.c.league_id == league.split("/")[-1]) for t in LEAGUE_TABLES
            ]
            return [sorted(map(str, r)) for s in own if (r := connection.execute(s)).returns_rows]

    before = rows(select)
    rows(delete)
    running.runner.rebuild(club.id)

    assert rows(select) == before != [[]] * len(LEAGUE_TABLES)
