import pytest

from events.games.simulation import simulate
from tests.support.editing import REPORTED, board, edit, finishers
from tests.support.leagues import found, played, player, points
from tests.support.logs import DUEL, PLAYERS, event, ruling, start
from tests.support.results import CLEAN

SHEETS = [
    start("speedy-pickers", detail="summary", options={"mode": "intern"}),
    *(event("sheet", player=name, tiles={"sport": 9 - n}) for n, name in enumerate(PLAYERS)),
]
SOURCES = {
    "running": DUEL,
    "no result": REPORTED[:1],
    "moves": simulate("jungle-speed", 1, PLAYERS),
    "sheets": SHEETS,
    "some sheets": SHEETS[:3],
    "reported": REPORTED,
    "placed by a ruling": [*REPORTED, ruling(remedies=[{"places": {"Ben": 1}}])],
    "replaced": [
        *REPORTED,
        ruling(changes=[{"replace": 2, "with": event("result", places={"Cho": 1})}]),
    ],
    "inserted": [REPORTED[0], ruling(changes=[{"insert_after": 1, "event": REPORTED[1]}])],
    "forfeited": [*REPORTED, ruling(remedies=[{"forfeit": "Dee"}, {"adjust": "Ben", "amount": 2}])],
    "removed": [*REPORTED, ruling(remedies=[{"annul": True}])],
    "contradicted": [*DUEL, event("result", places={"Ana": 1})],
}


@pytest.mark.parametrize("source", SOURCES)
def test_an_edit_shows_whatever_gave_the_result_before(club, source):
    league, path = found(club), club.referee.record(SOURCES[source])
    wanted = [row | {"score": 10 * row["place"]} for row in finishers("Dee", "Cho", "Ben", "Ana")]

    answer = edit(club, path, results=wanted)

    assert answer.status_code == 200, answer.json
    assert board(club, path) == [("Dee", 1, 10), ("Cho", 2, 20), ("Ben", 3, 30), ("Ana", 4, 40)]
    assert next(iter(points(club, league))) == "Dee"
    assert not club.viewer.get(path).json["needs_referee"]
    assert "Misheard" in club.viewer.http.get(path, headers=club.viewer.headers).text
    assert "already reads" in edit(club, path, results=wanted).json["detail"]


def test_a_dry_run_shows_the_change_and_stores_nothing(club):
    found(club)
    path = club.scorer.record(REPORTED)
    before = club.viewer.get("/club/events").json, club.viewer.get("/players").json

    tried = edit(club, path, results=finishers("Eli", "Ana"), dry_run=True).json

    assert (tried["id"], tried["supersedes"], tried["after"]["scoreboard"][0]["player"]) == (
        None,
        False,
        "Eli",
    )
    assert tried["leagues"][0]["official"][0]["after"] == {"rank": 1, "points": 100}
    assert (club.viewer.get("/club/events").json, club.viewer.get("/players").json) == before
    assert club.viewer.get(path).json["events"] == 2


def test_a_new_day_moves_the_match_between_leagues(club):
    spring = found(club, starts="2020-03-01", ends="2020-05-31")
    path = club.scorer.record(REPORTED)

    assert edit(club, path, played="2020-04-01").json["days"][1] == "2020-04-01"

    assert points(club, spring)["Ana"] == 100
    assert len(club.viewer.get(f"{spring}/bundle").json["events"]) == 1


def test_a_match_in_anothers_place_keeps_its_day_and_stays_published(club):
    league, path = (
        found(club),
        club.scorer.record([start(played="2020-04-01"), *DUEL[1:]]),
    )
    club.organiser.patch(path, {"published": True})

    new = edit(club, path, game="Azul", results=finishers("Eli", *PLAYERS)).json["id"]

    club.viewer.get(f"/matches/{new}/scoreboard?wait_for=2")
    now = club.visitor.get(f"/matches/{new}").json
    assert (now["game"], now["day"]) == ("Azul", "2020-04-01")
    assert points(club, league) == {"Eli": 100, "Ana": 75, "Ben": 50, "Cho": 25, "Dee": 0}
    assert club.viewer.get(path).json["superseded_by"] == new
    assert edit(club, path, results=finishers(*PLAYERS)).json["match"] == new
    assert club.referee.post(f"{path}/events", ruling(overturns=5)).status_code == 409


def test_an_imported_match_stays_in_its_own_league_when_its_players_are_mended(club):
    own, other = found(club), found(club, name="Other")
    club.organiser.post(f"/imports?league={own.split('/')[-1]}", data=CLEAN)
    points(club, own)
    path = f"/matches/{club.viewer.get('/matches').json['matches'][0]['id']}"

    edit(club, path, results=finishers("Zoe", "Ana"))

    assert (points(club, own)["Zoe"], points(club, other)) == (100, {})


def test_a_removed_match_counts_nowhere_until_it_is_brought_back(club):
    league, path = found(club), club.scorer.record(REPORTED)

    assert (
        club.referee.post(f"{path}/removal", {"reason": "Twice"}).json["after"]["source"]
        == "removed"
    )
    assert points(club, league) == {}

    club.referee.post(f"{path}/reinstatement", {"reason": "It was a rematch"})
    assert points(club, league)["Ana"] == 100


@pytest.mark.parametrize(
    ("wanted", "status"),
    [
        ({"results": finishers("Ana", "Ana")}, 422),
        ({"results": [{"player": "Ana", "place": 1}, {"player": "Ben", "place": 3}]}, 422),
        ({"results": [{"player": "Ana", "place": 1.5}]}, 422),
        ({"results": finishers("Ana")}, 422),
        ({"results": [{"player": name} for name in (*PLAYERS, "Eli")]}, 422),
        ({"played": "2020-01-01", "expect": 1}, 409),
        ({}, 409),
    ],
)
def test_an_edit_that_cannot_stand_changes_nothing(club, wanted, status):
    path = club.scorer.record(REPORTED)

    assert edit(club, path, **wanted).status_code == status
    assert [match["as_of"] for match in club.viewer.get("/matches").json["matches"]] == [2]


def test_a_scorer_cannot_void_the_confirmations_with_a_result(club):
    path = club.scorer.record([*DUEL, event("stop")])
    for name in PLAYERS:
        club.scorer.post(f"{path}/confirmations", {"player": name, "events": 5})

    assert (
        club.scorer.post(
            f"{path}/events", event("result", places={"Ben": 1, "Cho": 2, "Dee": 2})
        ).status_code
        == 403
    )
    assert club.viewer.get(f"{path}/confirmations").json["confirmed"]


def test_an_archived_league_is_private_takes_no_change_and_frees_its_name(club):
    league = found(club, name="Slip", published=True)

    club.organiser.call("PUT", f"{league}/archive")

    assert club.visitor.get(league).status_code == 401
    assert club.viewer.get("/leagues").json["leagues"] == []
    assert club.viewer.get("/leagues?archived=true").json["leagues"][0]["name"] == "Slip"
    assert club.organiser.patch(league, {"published": True}).status_code == 409
    again = found(club, name="Slip")
    assert club.organiser.delete(f"{league}/archive").status_code == 409
    club.organiser.patch(again, {"name": "Spring"})
    assert club.organiser.delete(f"{league}/archive").status_code == 204


def test_lists_have_the_clubs_day_and_todays_names(club):
    club.organiser.patch("/club", {"time_zone": "Asia/Seoul"})
    club.scorer.record([start(played="2026-03-04T23:30:00Z", detail="summary"), REPORTED[1]])
    club.organiser.patch(f"/players/{player(club, 'Ana')}", {"name": "Anna"})
    club.organiser.patch(f"/players/{player(club, 'Dee')}", {"name": "Cho"})

    def listed(query=""):
        return club.viewer.get(f"/matches?{query}").json["matches"]

    [match] = listed()
    assert match["day"] == "2026-03-05"
    names = sorted(one["name"] for one in match["players"])
    assert names[:2] == ["Anna", "Ben"]
    assert len({name for name in names if name.startswith("Cho #")}) == 2
    assert [len(listed(q)) for q in ("since=2026-03-05&until=2026-03-05", "until=2026-03-04")] == [
        1,
        0,
    ]


def test_counts_that_nobody_took_are_not_given_as_nought(club):
    club.scorer.record(REPORTED)

    [jungle] = club.viewer.get(f"/players/{player(club, 'Ana')}/record").json["games"]

    assert jungle == {"game": "jungle-speed", "played": 1, "wins": 1}


def test_overturning_a_mended_date_brings_the_first_back_after_a_change_of_players(club):
    match = club.scorer.record(played("Ana Ben", "2026-03-05"))
    edit(club, match, played="2026-03-20")
    match = f"/matches/{edit(club, match, results=finishers('Ana', 'Cho')).json['id']}"
    assert club.viewer.get(f"{match}/scoreboard?wait_for=4").json["as_of"] >= 4
    assert club.viewer.get(match).json["played"] == "2026-03-20"

    count = club.referee.post(f"{match}/events", ruling(overturns=3)).json["events"]

    club.viewer.get(f"{match}/scoreboard?wait_for={count}")
    assert club.viewer.get(match).json["played"] == "2026-03-05"
