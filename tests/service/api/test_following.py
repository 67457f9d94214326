"""What other programs build on: the club's log, a generated client, and published reads."""

import importlib
import json
import subprocess
import sys
from itertools import islice
from pathlib import Path

import pytest

from events.games.simulation import simulate
from tests.support.forms import Browser
from tests.support.leagues import found, mentions, played, player
from tests.support.logs import DUEL, ROOT, dispute, event, ruling
from tests.support.servers import TABLELOG, Process, Server, environment
from tests.support.tournaments import Day


def entries_of(feed):
    lines = (line for chunk in feed.response for line in chunk.splitlines())
    return (json.loads(line[5:]) for line in lines if line.startswith(b"data:"))


def test_the_log_has_every_event_once_and_in_order(club, other_club):
    league = found(club)
    first = club.scorer.record(DUEL)
    second = club.scorer.record(simulate("speedy-pickers", 1, ["Cho", "Dee"]))
    club.scorer.post(f"{first}/events", event("stop"))
    seen = club.viewer.get(second).json["events"]
    club.scorer.post(f"{second}/confirmations", {"player": "Dee", "events": seen})
    club.organiser.delete(league + first)

    log = club.viewer.get("/club/log").json

    entries = log["entries"]
    assert [one["position"] for one in entries] == list(range(1, log["head"] + 1))
    assert (entries[0]["type"], "match" in entries[0]) == ("league", False)
    assert [(one["type"], f"/matches/{one['match']}") for one in entries[-3:]] == [
        ("stop", first),
        ("confirmation", second),
        ("membership", first),
    ]
    assert entries[-2]["player"] == "Dee"
    assert club.viewer.get("/club/log?after=3&limit=4").json["entries"] == entries[3:7]
    assert other_club.viewer.get("/club/log").json["entries"] == []
    club.organiser.delete(f"/players/{player(club, 'Dee')}")
    assert not mentions(club.viewer.get("/club/log").text, "Dee")


def test_the_feed_resumes_by_position_and_ends_with_its_token(club):
    for seed in range(5):
        path = club.scorer.record(simulate("jungle-speed", seed))
    made = club.organiser.post("/tokens", {"role": "viewer"}).json
    headers = {"Authorization": f"Bearer {made['token']}", "Last-Event-ID": "2"}
    so_far = club.viewer.get("/club/log?after=2").json["entries"]

    with club.visitor.get("/club/feed?after=1", headers=headers) as feed:
        entries = entries_of(feed)
        assert list(islice(entries, len(so_far))) == so_far
        club.referee.post(f"{path}/events", ruling())
        assert next(entries)["type"] == "ruling"
        club.organiser.delete(f"/tokens/{made['id']}")
        assert list(entries) == []


def test_the_example_prints_a_result_and_a_late_ruling(tmp_path):
    with Server(tmp_path) as server:
        path = f"/matches/{server.api('/matches', played('Ana Ben'))['id']}"
        command = [sys.executable, ROOT / "examples/follow_club.py", server.url, server.token]
        direct = environment() | {"no_proxy": "127.0.0.1"}
        with Process(command, stdout=subprocess.PIPE, text=True, env=direct) as example:
            assert example.process.stdout.readline() == "Azul: 1. Ana, 2. Ben\n"
            server.stop()
            server.start()
            server.api(f"{path}/events", ruling(remedies=[{"forfeit": "Ana"}]))
            assert example.process.stdout.readline() == "Azul: 1. Ben, 2. Ana\n"


def test_every_operation_has_an_id_of_its_own(app):
    document = app.test_client().get("/api/v1/openapi.json").json

    operations = [one for path in document["paths"].values() for one in path.values()]
    ids = [one["operationId"] for one in operations if isinstance(one, dict)]

    assert len(set(ids)) == len(ids)


def test_a_generated_client_has_no_warning_and_records_and_reads(tmp_path, monkeypatch):
    with Server(tmp_path / "data") as server:
        (document := tmp_path / "api.json").write_bytes(server.open("/api/v1/openapi.json").read())
        (config := tmp_path / "config.json").write_text('{"post_hooks": []}')
        generate = [Path(TABLELOG).with_name("openapi-python-client"), "generate", "--meta=none"]
        where = ["--path", document, "--config", config, "--output-path", tmp_path / "generated"]
        subprocess.run([*generate, "--fail-on-warning", *where], check=True)
        monkeypatch.syspath_prepend(tmp_path)
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        models = importlib.import_module("generated.models")
        client = importlib.import_module("generated").AuthenticatedClient(server.url, server.token)

        def call(operation, *ids, **given):
            return importlib.import_module(f"generated.api.{operation}").sync(
                *ids, client=client, **given
            )

        league = call("leagues.found_league", body=models.League(name="Spring"))
        start, result = played("Ana Ben")
        match = call("matches.start_match", body=models.OtherOtherStart.from_dict(start))
        call("events.append_events", match.id, body=models.OtherResult.from_dict(result))

        assert call("reports.get_scoreboard", match.id, wait_for=2).scoreboard[0].player == "Ana"
        [first, _] = call("standings.get_standings", league.id).standings
        assert (first.points, first.results[0].place, first.above_next.by) == (100, 1, "points")
        day = call("tournaments.found_tournament", body=models.Plan(name="Open", game="Go"))
        people = models.People.from_dict({"change": "check_in", "players": ["Ana", "Ben"]})
        call("tournaments.people", day.id, body=people)
        [round] = call("tournaments.seating", day.id, body=models.Seating()).rounds
        assert {seat.player for seat in round.tables[0].seats} == {"Ana", "Ben"}


def test_other_sites_may_read_what_is_published_and_nothing_else(club):
    league = found(club, published=True)
    path = club.scorer.record([*played("Ana Ben"), dispute(2)])

    def open_to(answer):
        return answer.headers.get("Access-Control-Allow-Origin")

    for read in (f"{league}/standings", f"{path}/rulings"):
        assert open_to(club.visitor.get(read)) == "*"
        assert open_to(club.viewer.get(read)) is None
    asked = club.visitor.call("OPTIONS", f"{path}/feed")
    assert asked.headers["Access-Control-Allow-Headers"] == "Last-Event-ID"
    assert "Access-Control-Allow-Credentials" not in asked.headers
    assert open_to(club.visitor.post("/matches", DUEL)) is None


@pytest.mark.parametrize("kind", ["league", "path"])
def test_only_a_published_table_can_be_framed_and_it_shows_what_a_stranger_sees(app, club, kind):
    (day := Day(club)).play()
    page, organiser = getattr(day, kind), Browser(app, club.organiser)
    assert organiser.get(f"{page}/embed").status_code == 401

    club.organiser.patch(day.league, {"published": True})

    framed = organiser.get(f"{page}/embed")
    assert framed.headers["Content-Security-Policy"].endswith("frame-ancestors *")
    assert "Ana" in framed.text
    assert "<form" not in framed.text
    assert "/club" not in framed.text
    for other in (page, f"{page}/projector", "/", "/api/v1/matches"):
        assert organiser.get(other).headers["Content-Security-Policy"].endswith("'none'")
