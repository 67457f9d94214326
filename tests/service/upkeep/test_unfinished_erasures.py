import sqlite3
from contextlib import closing

import psycopg
import pytest

from events.club.roles import console_of
from events.commands.players import players
from events.match.values import Score, Text
from events.store import connections
from events.store.repository import Repository
from projections.engine.runner import Runner
from service.app import create_app
from service.application.club.players import erase
from service.application.leagues import leagues
from service.auth.access import Caller
from service.settings import Settings
from service.upkeep.backups import making
from service.wiring import wire
from tests.support.clients import Club
from tests.support.leagues import played, player
from tests.support.logs import as_lines
from tests.support.servers import eventually, run_tablelog


def with_zenobia(tablelog):
    recorder = console_of(tablelog.first_club.id)
    tablelog.match_writer.start(recorder, as_lines(played("Zenobia Ben")))
    owner = Caller.at_the_console(tablelog)
    leagues.adjust(
        owner,
        leagues.found(owner, name="Spring"),
        player="Ben",
        points=Score(1),
        reason=Text("Helped Zenobia"),
    )
    tablelog.sweep()
    with tablelog.database.reading() as connection:
        names = players.names(Repository(connection, recorder.club_id))
    return next(id for id, name in names.items() if name == "Zenobia")


def holding_the_name(folder):
    return [f.name for f in folder.rglob("*") if f.is_file() and b"Zenobia" in f.read_bytes()]


def killed(*_, **__):
    raise KeyboardInterrupt


def test_a_killed_erasure_is_finished_by_running_it_again(tmp_path, monkeypatch):
    with wire(Settings(data := tmp_path / "data")) as tablelog:
        who = with_zenobia(tablelog)
        with monkeypatch.context() as dying:
            dying.setattr(Runner, "catch_up", killed)
            with pytest.raises(KeyboardInterrupt):
                erase(Caller.at_the_console(tablelog), who)

        again = run_tablelog("erase", "Zenobia", "--yes", "--data", data)

        assert (again.returncode, "is finished" in again.stdout) == (0, True)
        assert holding_the_name(data) == []
    assert run_tablelog("erase", "Zenobia", "--yes", "--data", data).returncode == 1


def test_what_a_killed_backup_leaves_is_where_erasure_looks(tmp_path, monkeypatch):
    with wire(Settings(data := tmp_path / "data")) as tablelog:
        who = with_zenobia(tablelog)
        with monkeypatch.context() as dying:
            dying.setattr("tempfile.TemporaryDirectory._rmtree", lambda *_, **__: None)
            dying.setattr("zipfile.ZipFile.write", killed)
            with pytest.raises(KeyboardInterrupt):
                making.back_up(tablelog, tmp_path / "backup.zip")
        assert len(list(data.rglob("tablelog.sqlite3"))) == 2

        erase(Caller.at_the_console(tablelog), who)

        assert holding_the_name(data) == []


def test_an_erasure_on_sqlite_does_not_wait_for_a_long_read(tmp_path):
    with wire(Settings(tmp_path)) as tablelog:
        who = with_zenobia(tablelog)
        with closing(sqlite3.connect(tablelog.settings.sqlite_file)) as reader:
            reader.executescript("BEGIN; SELECT count(*) FROM events")

            erase(Caller.at_the_console(tablelog), who)

            assert tablelog.tasks.scrubber.due()
        assert tablelog.tasks.scrubber.finish()
        assert holding_the_name(tmp_path) == []


@pytest.mark.parametrize("reading", ["LOCK TABLE texts IN ACCESS SHARE MODE", "TABLE events"])
def test_an_erasure_during_a_dump_succeeds_and_is_cleared_after_it(
    postgresql, tmp_path, reading, monkeypatch
):
    impatient = connections._SETTINGS.replace(f"'{connections.BUSY_SECONDS}s'", "'2s'")
    monkeypatch.setattr(connections, "_SETTINGS", impatient)
    monkeypatch.setattr("worker.scrubbing._SECONDS_BETWEEN_TRIES", 1)
    with wire(Settings(tmp_path, url := postgresql.new_database())) as tablelog:
        club = Club(create_app(tablelog), tablelog)
        club.scorer.post("/matches", played("Zenobia Ben"))
        with psycopg.connect(url) as dump:
            dump.isolation_level = psycopg.IsolationLevel.REPEATABLE_READ
            dump.execute(reading)

            assert club.organiser.delete(f"/players/{player(club, 'Zenobia')}").status_code == 204
            assert tablelog.tasks.scrubber.due()

        with tablelog.projecting():
            eventually(lambda: not tablelog.tasks.scrubber.due())
