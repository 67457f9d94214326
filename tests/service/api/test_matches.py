import pytest

from tests.support.logs import DUEL, dispute, event, flip, start


def listed(client, query=""):
    return [f"/matches/{match['id']}" for match in client.get(f"/matches?{query}").json["matches"]]


def test_retrying_a_start_returns_the_same_match(club, other_club):
    log = [start(id="table-1"), *DUEL[1:]]
    first = club.scorer.post("/matches", log[:3])

    again = club.scorer.post(
        "/matches",
        [log[0] | {"game": "정글 스피드", "options": {"finish": "first", "deck": {}}}, *log[1:3]],
    )
    longer = club.scorer.post("/matches", log)

    assert (again.status_code, again.json["id"], again.json["events"]) == (200, first.json["id"], 3)
    assert (longer.status_code, longer.json["id"], longer.json["events"]) == (
        201,
        first.json["id"],
        4,
    )
    assert other_club.scorer.post("/matches", log).json["id"] != first.json["id"]


@pytest.mark.parametrize(
    "other",
    [
        [start("Azul", id="t")],
        [start(players=["Ana", "Eli"], id="t"), flip("Eli", "?")],
        [start(players=["Ana", "Ben", "Cho", {"name": "Dee", "anonymous": True}], id="t")],
        [start(id="t", played="2026-03-05")],
        [start(id="t"), flip("Ana", "?")],
    ],
)
def test_the_same_start_id_with_other_content_is_a_conflict(club, other):
    club.scorer.post("/matches", [start(id="t"), *DUEL[1:]])

    assert club.scorer.post("/matches", other).status_code == 409


def test_matches_are_listed_newest_first_in_pages(club):
    paths = [club.scorer.record(start()) for _ in range(5)]

    page, seen = {"next": "/matches?limit=2"}, []
    while page["next"]:
        page = club.viewer.get(page["next"]).json
        seen.append([f"/matches/{match['id']}" for match in page["matches"]])

    assert seen == [paths[:2:-1], paths[2:0:-1], paths[:1]]


def test_matches_are_filtered(club):
    duel = club.scorer.record([*DUEL, dispute(4)])
    result = event("result", places={"Eli": 1})
    azul = club.scorer.record([start("Azul", ["Ana", "Eli"], played="2020-03-05T19:00"), result])
    [eli] = club.viewer.get("/players?name=eli").json["players"]

    assert listed(club.viewer, "game=Jungle Speed") == [duel]
    assert listed(club.viewer, "game=AZUL") == listed(club.viewer, "status=finished") == [azul]
    assert listed(club.viewer, f"player={eli['id']}") == listed(club.viewer, "player=eli") == [azul]
    assert (
        listed(club.viewer, "needs_referee=true")
        == listed(club.viewer, "since=2020-03-06")
        == [duel]
    )
    assert listed(club.viewer, "since=2020-03-05&until=2020-03-05") == [azul]


def test_a_bad_query_names_the_field(club):
    refusal = club.viewer.get("/matches?limit=0&status=won&stauts=broken")

    assert refusal.status_code == 422
    assert {error["field"] for error in refusal.json["errors"]} == {"limit", "status", "stauts"}


@pytest.mark.parametrize(
    "view", ["", "/events", "/log", "/replay", "/scoreboard", "/bonuses", "/rulings"]
)
def test_a_match_is_private_until_it_is_published(club, other_club, view):
    path = club.scorer.record(DUEL)

    def answers():
        return [who.get(path + view).status_code for who in (club.visitor, other_club.organiser)]

    assert answers() == [401, 404]
    club.organiser.patch(path, {"published": True})
    assert answers() == [200, 200]
    assert other_club.organiser.post(f"{path}/events", event("stop")).status_code == 404
    assert other_club.organiser.patch(path, {"published": False}).status_code == 404


def test_a_visitor_lists_only_what_is_published(club):
    club.scorer.record(DUEL)
    path = club.scorer.record(DUEL)
    club.organiser.patch(path, {"published": True})

    assert listed(club.visitor, f"club={club.id}") == [path]
    assert club.visitor.get("/matches").status_code == 401


def test_waiting_for_events_that_never_come_ends_with_what_there_is(club, monkeypatch):
    path = club.scorer.record(DUEL)
    monkeypatch.setattr("worker.changes.WAIT_SECONDS", 0.1)

    assert club.viewer.get(f"{path}/scoreboard?wait_for=9").json["as_of"] == 4
