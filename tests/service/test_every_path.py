"""Every conformance log, and so every event of both games, goes wherever a match can go."""

import json

import pytest

from events.club.roles import Role
from events.games import GAMES
from events.ledger.verify import read_bundle, verify
from service.app import create_app
from service.application.installation import installation
from service.auth import tokens
from service.settings import Settings
from service.wiring import wire
from tests.support.clients import Client
from tests.support.films import film, photo
from tests.support.leagues import played
from tests.support.logs import CONFORMANCE, DEALT, DUEL, ROOT, audit_file, dispute, event
from tests.support.results import CLEAN

FILM = film(1)
OLD_BUNDLES = sorted((ROOT / "tests/data/stored-1").glob("*-with-*.json"))


def without_names(report):
    return report["status"], [(row["place"], row["score"]) for row in report["scoreboard"]]


def make_the_clubs_own_events(api, league):
    """One of each kind that mending a result, a round, a league or an import makes."""
    day = api.post("/tournaments", {"name": "Open", "game": "Go", "table_size": 3}).json["id"]
    for command, given in {
        "people": {"change": "check_in", "players": ["P", "Q", "R", "S", "T", "U"]},
        "seating": {},
        "start": {},
    }.items():
        now = api.post(f"/tournaments/{day}/{command}", given).json
    one, other = (table["seats"][0]["player"] for table in now["rounds"][0]["tables"])
    api.post(f"/tournaments/{day}/swap", {"one": one, "other": other})
    api.post(f"/tournaments/{day}/people", {"change": "no_show", "players": [one]})
    api.call("PUT", f"/leagues/{api.post('/leagues', {'name': 'Slip'}).json['id']}/archive")
    sheet = f"date,Ana,Zed,{'A long note ' * 200}" + "\n5 Mar,30,20\n6 Mar,10,20\n7 Mar,{},20\n"
    syncing = f"/imports?league={league}&sync=true&year=2026&player=Annie=Ana"
    for data in (sheet.format(15) + "8 Mar,5,6", sheet.format(25)):
        assert api.post(syncing, data=data).status_code == 201
    api.delete(f"/imports/{api.post('/imports', data=CLEAN).json['id']}")
    kinds = {event["type"] for event in api.get("/club/events").json["events"]}
    assert kinds >= {"reseating", "supersession", "absence", "archival", "reading", "withdrawal"}
    return [league, day]


def make_a_year(api, app, club_id):
    """One of each kind that members, nights, games, seasons and circuits make."""
    app.test_client().post(f"/clubs/{club_id}/me", data={"name": "Ana"})
    api.call("PUT", f"/phones/{api.get('/phones').json['requests'][0]['id']}", {"player": "Ana"})
    api.post("/games", {"name": "Hive", "aliases": ["하이브"]})
    api.post("/night/presence", {"arrived": ["Ana", "Zed"]})
    api.record(played("Ana Zed", game="하이브"))
    api.post("/night/end")
    season = api.post("/leagues", {"name": "Season", "games": ["Hive"]}).json["id"]
    for method in ("PUT", "DELETE", "PUT"):
        api.call(method, f"/leagues/{season}/end")
    day = api.post("/tournaments", {"name": "Cup", "game": "Hive"}).json["id"]
    api.post(f"/tournaments/{day}/people", {"change": "entry", "players": ["Ana"]})
    api.post(f"/tournaments/{day}/fixed-table", {"player": "Ana", "table": 1})
    year = api.post("/circuits", {"name": "Year", "stages": [{"league": season}, {"league": day}]})
    kinds = {event["type"] for event in api.get("/club/events").json["events"]}
    assert kinds >= {"phone", "game", "presence", "night_end", "fixed_table"}
    assert kinds >= {"season_end", "season_reopening", "circuit"}
    return [season, day, year.json["id"]]


def attach_evidence(api):
    match = api.record([*DUEL, event("stop"), dispute(4)])
    files = [
        api.call("PUT", f"{match}/uploads/{len(data)}?size={len(data)}", data=data).json["file"]
        for data in (FILM, photo())
    ]
    api.post(f"{match}/files/{files[0]}/alignment", {"event": 4, "ms": 500})
    api.delete(f"{match}/files/{files[1]}")
    api.post(f"{match}/statements", {"dispute": 6, "by": "Ana", "text": "Mine was lower"})
    kinds = {one["type"] for one in api.get("/club/events").json["events"]}
    assert kinds >= {"attachment", "alignment", "file_deletion", "statement"}
    return match, f"{match}/files/{files[0]}"


def test_every_log_is_bundled_drawn_exported_restored_moved_and_erased(postgresql, tmp_path):
    """It begins on SQLite and moves to PostgreSQL, so one run covers both."""

    def require_all_there(api, same=lambda report: report):
        for path, report in stored.items():
            assert same(api.get(f"{path}/replay").json) == same(report), path
        for league in leagues:
            verify(read_bundle(api.get(f"/leagues/{league}/bundle").data))
            assert api.get(f"/leagues/{league}/standings").json["current"]
            assert api.http.get(f"/leagues/{league}", headers=api.headers).status_code == 200
        here = {one["name"] for one in api.get("/night").json["here"]}
        assert here == ({"Zed"} if same is without_names else {"Ana", "Zed"})

    stored, kinds = {}, set()
    with wire(Settings(tmp_path / "first", rate_limit=0)) as first, first.projecting():
        with first.database.writing() as connection:
            token = tokens.issue(connection, first.first_club.id, Role.ORGANISER)
        api = Client(app := create_app(first), token)
        leagues = make_the_clubs_own_events(api, api.post("/leagues", {"name": "All"}).json["id"])
        leagues += make_a_year(api, app, first.first_club.id)
        filmed, video = attach_evidence(api)
        stored[filmed] = api.get(f"{filmed}/replay").json
        for log in (*CONFORMANCE, *DEALT):
            if (
                made := api.post("/matches?irregular=accept", data=log.read_bytes())
            ).status_code != 201:
                assert made.status_code in (200, 409, 413, 422), log
                continue
            path = f"/matches/{made.json['id']}"
            stored[path] = api.get(f"{path}/replay").json
            exported = api.get(f"{path}/log").data
            kinds |= {
                (stored[path]["game"], json.loads(line)["type"]) for line in exported.splitlines()
            }
            assert audit_file(exported)["scoreboard"] == stored[path]["scoreboard"], log
            for page in ("", "/score", "/rule", "/edit"):
                assert api.http.get(path + page, headers=api.headers).status_code == 200, (
                    log,
                    page,
                )
        for path in stored:
            verify(read_bundle(api.get(f"{path}/bundle").data))
        require_all_there(api)
        for kind in ("csv", "xlsx", "json"):
            assert api.get(f"/leagues/{leagues[0]}/results?format={kind}").status_code == 200
        installation.back_up(first, tmp_path / "backup.zip")
    assert kinds >= {(game.name, "reveal") for game in GAMES}
    assert kinds >= {(g.name, move.__struct_config__.tag) for g in GAMES for move in g.moves}

    settings = Settings(tmp_path / "restored", rate_limit=0)
    installation.restore_from(settings, tmp_path / "backup.zip", tmp_path / "aside")
    with wire(settings) as restored, restored.projecting():
        require_all_there(Client(create_app(restored), token))
        installation.send_club(restored, tmp_path / "club.zip")

    with wire(Settings(tmp_path / "moved", postgresql.new_database(), rate_limit=0)) as moved:
        club = installation.receive_club(moved, tmp_path / "club.zip")
        with moved.projecting():
            require_all_there(api := Client(create_app(moved), token))
            with api.get(video) as served:
                assert served.data == FILM
            assert api.get("/phones").json["phones"][0]["player"] == "Ana"
            [ana] = [p for p in api.get("/players?name=ana").json["players"] if p["name"] == "Ana"]
            assert api.delete(f"/players/{ana['id']}").status_code == 204
            require_all_there(api, without_names)
            assert api.get(video).status_code == 404
            assert b"Mine was lower" not in api.get(f"{filmed}/bundle").data
            for path in (*(f"/leagues/{id}/bundle" for id in leagues), "/phones", "/club/events"):
                assert b'"Ana"' not in api.get(path).data
        assert installation.check_club(moved, club.id, lambda done, total: None)[0] > len(stored)


@pytest.mark.parametrize("file", OLD_BUNDLES, ids=lambda file: file.stem)
def test_a_bundle_of_the_first_release_still_verifies(file):
    assert verify(read_bundle(file.read_bytes())).bundle.format == "tablelog-bundle/1"
