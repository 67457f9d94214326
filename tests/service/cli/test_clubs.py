from concurrent.futures import ThreadPoolExecutor
from functools import partial

import pytest

from tests.support.backups import play, save
from tests.support.logs import DUEL, event
from tests.support.servers import Server, run_tablelog


def test_commands_that_start_at_once_migrate_once_and_make_one_club(new_database, tmp_path):
    settings = {"database_url": new_database()}

    def run(*command):
        return run_tablelog(*command, "--data", tmp_path, **settings)

    with ThreadPoolExecutor(3) as pool:
        outcomes = list(pool.map(run, ["add-club"] * 3, ["Seoul", "Busan", "Seoul"]))

    assert sorted(outcome.returncode for outcome in outcomes) == [0, 0, 1]
    names = [line.split()[1] for line in run("clubs").stdout.splitlines()[1:]]
    assert sorted(names) == ["Busan", "My", "Seoul"]


def test_an_installation_moves_to_postgresql_with_its_proofs(postgresql, tmp_path):
    data, settings = tmp_path / "data", {"database_url": postgresql.new_database()}

    def move():
        return run_tablelog("move-to-postgresql", "--data", data, **settings)

    with Server(data) as old:
        run_tablelog("add-club", "Second", "--data", data)
        league = f"/leagues/{old.api('/leagues', {'name': 'Spring'})['id']}"
        path = f"/matches/{old.api('/matches', [*DUEL, event('stop')])['id']}"
        kept, table = save(old, path, tmp_path / "kept.json"), old.api(f"{league}/standings")
        assert "Stop the server first" in move().stderr

    assert move().stdout.count("as a new epoch") == 2

    with Server(data, token=old.token, **settings) as new:
        assert new.api(f"{league}/standings")["standings"] == table["standings"]
        moved = save(new, path, tmp_path / "moved.json")
    assert run_tablelog("verify", moved, "--since", kept).returncode == 0
    assert run_tablelog("check", "--data", data, **settings).returncode == 0
    assert "There is no SQLite database" in move().stderr


@pytest.mark.parametrize("committed", [False, True])
def test_a_move_that_was_killed_is_finished_by_running_it_again(postgresql, tmp_path, committed):
    data, settings = tmp_path / "data", {"database_url": postgresql.new_database()}
    play(data)
    if committed:
        run_tablelog("move-to-postgresql", "--data", data, **settings)
    next(data.glob("*.sqlite3")).rename(data / "moving.sqlite3")
    assert "nothing is lost" in run_tablelog("clubs", "--data", data).stderr

    assert run_tablelog("move-to-postgresql", "--data", data, **settings).returncode == 0

    [club] = run_tablelog("clubs", "--data", data, **settings).stdout.splitlines()[1:]
    assert club.split()[1:] == ["My", "club", "5"]


def test_a_sqlite_file_that_an_address_names_is_backed_up_and_restored(tmp_path):
    data, file, backup = tmp_path / "data", tmp_path / "league.csv", tmp_path / "backup.zip"
    run = partial(run_tablelog, database_url=f"sqlite:///{tmp_path / 'elsewhere.db'}")
    file.write_text("Ana,Ben\n10,20\n30,20\n")
    run("import", file, "--league", "Spring", "--data", data)
    run("backup", backup, "--data", data)
    (tmp_path / "elsewhere.db").write_bytes(b"damaged" * 1000)

    restored = run("restore", backup, "--yes", "--data", data)

    assert restored.returncode == 0, restored.stderr
    assert "Ben" in run("export", "Spring", "--data", data).stdout


def test_an_archived_league_is_exported_by_its_id_alone(tmp_path):
    data, file = tmp_path / "data", tmp_path / "league.csv"
    file.write_text("Ana,Ben\n10,20\n30,20\n")
    run_tablelog("import", file, "--league", "Spring", "--data", data)
    with Server(data) as server:
        [league] = server.api("/leagues")["leagues"]
        server.open(f"/api/v1/leagues/{league['id']}/archive", method="PUT").close()

    assert "The leagues are: none yet" in run_tablelog("export", "Spring", "--data", data).stderr
    assert "Ben" in run_tablelog("export", league["id"], "--data", data).stdout
