import re
import signal
import socket
import subprocess
from datetime import UTC, datetime, timedelta

import pytest

from tests.support.logs import DUEL
from tests.support.servers import FreshServer, run_tablelog


def test_the_demo_is_public_linked_from_the_home_page_and_added_once(tmp_path):
    server = FreshServer(tmp_path, "--demo")
    for _ in range(2):
        with server:
            home = server.open("/", Authorization="").read().decode()
            links = re.findall(r'href="(/leagues/\w+)"', home)

            assert len(links) == 5
            assert b"Is this result right?" in server.open("/demo/member", Authorization="").read()
            assert b"Ranks over the season" in server.open(links[0], Authorization="").read()
            tournament = server.api(re.search(r'"(/tournaments/\w+)"><strong>Jungle', home)[1])
            assert tournament["sealed"]
            assert tournament["late"]["out"]
            demo = server.api(links[0])["club"]
            published = server.api(f"/matches?club={demo}")["matches"]
            assert len(published) == 16
            assert published[0]["day"] > str(datetime.now(UTC).date() - timedelta(days=7))
            assert server.api("/matches")["matches"] == []


def test_an_acknowledged_event_survives_a_kill_and_a_rebuild_runs_beside_the_server(tmp_path):
    with FreshServer(tmp_path) as server:
        path = f"/matches/{server.api('/matches', DUEL)['id']}"
        server.stop(signal.SIGKILL)
        server.start()
        scoreboard = server.api(f"{path}/scoreboard?wait_for=4")

        assert scoreboard["as_of"] == 4
        assert run_tablelog("rebuild", "--data", tmp_path).returncode == 0
        assert server.api(f"{path}/scoreboard") == scoreboard


def test_the_server_stops_cleanly_with_a_feed_open(tmp_path):
    with FreshServer(tmp_path) as server:
        feed = server.open(f"/api/v1/matches/{server.api('/matches', DUEL)['id']}/feed")
        assert feed.readline() == b"retry: 2000\n"

        assert server.stop() == 0

    assert b"id: 4" in feed.read()
    assert not list(tmp_path.glob("*-wal"))


def test_a_port_that_is_taken_is_said_plainly(tmp_path):
    with socket.create_server(("127.0.0.1", 0), reuse_port=True) as other:
        outcome = run_tablelog("serve", "--data", tmp_path, "--port", other.getsockname()[1])

    assert outcome.returncode == 1
    assert "Choose another with --port" in outcome.stderr


@pytest.mark.parametrize(
    ("settings", "says"),
    [
        ({}, "set TABLELOG_BROKER_URL"),
        ({"broker_url": "nonsense"}, "must look like redis://"),
        ({"database_url": "nonsense"}, "must look like postgresql://"),
    ],
)
def test_a_wrong_setting_names_its_fix(tmp_path, settings, says):
    outcome = run_tablelog("worker", "--data", tmp_path, **settings)

    assert (outcome.returncode, says in outcome.stderr) == (1, True)


def test_a_file_that_is_no_database_is_left_alone(tmp_path):
    (tmp_path / "tablelog.sqlite3").write_text("My notes\n" * 100)

    outcome = run_tablelog("token", "--data", tmp_path, "--role", "viewer")

    assert "file is not a database" in outcome.stderr
    assert (tmp_path / "tablelog.sqlite3").read_text() == "My notes\n" * 100


def test_a_korean_folder_is_named_in_a_narrow_encoding(tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONIOENCODING", "cp1252")
    server = FreshServer(tmp_path / "클럽")
    server.options["stdout"] = subprocess.PIPE

    with server:
        assert any(b"\\ud074" in line for line in server.process.stdout)


def test_an_invitation_that_was_made_before_a_start_still_works(tmp_path):
    server = FreshServer(tmp_path)
    link = run_tablelog("invite", "--data", tmp_path, "--role", "organiser").stdout.strip()

    with server:
        assert server.open(link[link.index("/join/") :], Authorization="").status == 200
