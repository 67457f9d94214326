from tests.support.logs import DUEL, start


def names(club, query=""):
    return {p["name"]: p for p in club.viewer.get(f"/players?{query}").json["players"]}


def test_unknown_names_become_guests_once_and_anonymous_players_do_not(club):
    club.scorer.record(start(players=["Ana", "100%"]))
    path = club.scorer.record(start(players=["ANA", {"name": "Walk-in", "anonymous": True}]))

    players = names(club)

    assert {name: player["guest"] for name, player in players.items()} == {
        "100%": True,
        "Ana": True,
    }
    assert [p["id"] for p in club.viewer.get(path).json["players"]] == [players["Ana"]["id"], None]
    assert list(names(club, "name=%25")) == ["100%"]


def test_renaming_a_player_never_disturbs_a_running_match(club):
    path = club.scorer.record(DUEL[:1])
    ana = f"/players/{names(club)['Ana']['id']}"

    renamed = club.organiser.patch(ana, {"name": " 김아나 "})

    assert (renamed.json["name"], club.viewer.get(ana).json["guest"]) == ("김아나", False)
    assert club.scorer.post(f"{path}/events", DUEL[1:]).status_code == 201
    assert club.organiser.patch(ana, {"name": ""}).status_code == 422


def test_two_players_of_one_name_are_told_apart_by_id(club):
    club.scorer.record(start(players=["Kim", "Kim B"]))
    second = names(club)["Kim B"]["id"]
    club.organiser.patch(f"/players/{second}", {"name": "Kim"})

    question = club.scorer.post("/matches", start(players=["Kim", "Ana"]))
    path = club.scorer.record(start(players=[{"name": "Kim", "id": second}, "Ana"]))

    assert (question.status_code, len(question.json["candidates"])) == (409, 2)
    assert club.viewer.get(path).json["players"][0]["id"] == second


def test_one_person_cannot_take_two_places_and_another_club_has_no_claim(club, other_club):
    club.scorer.record(DUEL[:1])
    ana = names(club)["Ana"]["id"]

    assert (
        club.scorer.post("/matches", start(players=["Ana", {"name": "A", "id": ana}])).status_code
        == 422
    )
    assert (
        other_club.scorer.post(
            "/matches", start(players=["B", {"name": "A", "id": ana}])
        ).status_code
        == 422
    )
    assert other_club.organiser.patch(f"/players/{ana}", {"name": "X"}).status_code == 404


def test_players_come_in_pages(club):
    club.scorer.record(DUEL[:1])

    first = club.viewer.get("/players?limit=3").json
    second = club.viewer.get(first["next"]).json

    assert [p["name"] for p in first["players"] + second["players"]] == ["Ana", "Ben", "Cho", "Dee"]
    assert second["next"] is None
