import stat
from zipfile import ZipFile

import pytest

from events.commands.club import clubs
from events.ledger.notes import Checkpoint
from events.store.repository import Repository
from service.auth import tokens
from service.settings import Settings
from service.upkeep.archives import BadArchive
from service.upkeep.checking import check_log
from service.upkeep.moving import export_club, import_club
from service.wiring import wire
from tests.support.backups import play, save
from tests.support.logs import DUEL, as_lines, event, flip, start
from tests.support.servers import Server, run_tablelog


def test_a_running_service_is_restored_as_a_new_epoch_that_cites_what_it_left(tmp_path):
    data, backup = tmp_path / "data", tmp_path / "backup.zip"
    with Server(data) as server:
        path = f"/matches/{server.api('/matches', DUEL)['id']}"
        kept = save(server, path, tmp_path / "kept.json")
        assert run_tablelog("backup", backup, "--data", data).returncode == 0
        server.api(f"{path}/events", event("stop"))
        lost = save(server, path, tmp_path / "lost.json")

        assert run_tablelog("restore", backup, "--data", data).returncode == 0

        assert server.api(f"{path}/events", flip("Ana", "?"))["events"] == 5
        assert server.api(f"{path}/scoreboard?wait_for=5")["status"] == "playing"
        after = save(server, path, tmp_path / "after.json")
        assert run_tablelog("check", "--data", data).returncode == 0

    grew = run_tablelog("verify", after, "--since", kept)
    assert (grew.returncode, "It left behind a log of 5 entries" in grew.stdout) == (0, True)
    assert "was restored" in run_tablelog("verify", after, "--since", lost).stdout
    assert stat.S_IMODE(backup.stat().st_mode) == 0o600
    assert len(list(data.glob("before-restore-*.zip"))) == 1

    elsewhere = tmp_path / "elsewhere"
    assert run_tablelog("restore", backup, "--data", elsewhere).returncode == 0
    assert "5 events are intact" in run_tablelog("check", "--data", elsewhere).stdout


def test_a_file_that_is_no_backup_changes_nothing(tmp_path):
    (tmp_path / "notes.zip").write_text("Not a backup")

    outcome = run_tablelog("restore", tmp_path / "notes.zip", "--data", tmp_path)

    assert (outcome.returncode, "nothing changed" in outcome.stderr) == (1, True)


def test_a_club_moves_with_its_proofs_and_tokens(new_database, tmp_path):
    old, new, url = tmp_path / "old", tmp_path / "new", new_database()
    with Server(old) as source:
        source.api("/leagues", {"name": "Spring"})
        path = f"/matches/{source.api('/matches', [*DUEL, event('stop')])['id']}"
        kept = save(source, path, tmp_path / "kept.json")
        assert run_tablelog("export-club", tmp_path / "club.zip", "--data", old).returncode == 0

    moved = run_tablelog("import-club", tmp_path / "club.zip", "--data", new, database_url=url)

    assert (moved.returncode, moved.stderr) == (0, "")
    assert "Ben" in run_tablelog("export", "Spring", "--data", new, database_url=url).stdout
    with Server(new, database_url=url) as target:
        target.token = source.token
        outcome = run_tablelog(
            "verify", save(target, path, tmp_path / "moved.json"), "--since", kept
        )
    assert (outcome.returncode, "a move began a new epoch" in outcome.stdout) == (0, True)


def test_a_club_leaves_either_kind_of_database_and_arrives_once(idle, referee, tmp_path):
    idle.match_writer.start(referee, as_lines(DUEL))
    export_club(idle, referee.club_id, tmp_path / "club.zip")

    with wire(Settings(tmp_path / "target")) as target:
        import_club(target, tmp_path / "club.zip")
        with pytest.raises(BadArchive, match="already has"):
            import_club(target, tmp_path / "club.zip")
        with target.database.reading() as connection:
            assert [club.id for club in clubs.every(connection)] == [referee.club_id]
            assert check_log(connection, target.signer.keys, referee.club_id) == 5


@pytest.fixture
def signed(tmp_path):
    """A data folder with one signed match, and a backup of it."""
    data, backup = tmp_path / "data", tmp_path / "backup.zip"
    play(data)
    assert run_tablelog("backup", backup, "--data", data).returncode == 0
    return data, backup


def test_a_second_restore_also_cites_what_it_left(signed):
    data, backup = signed
    run_tablelog("restore", backup, "--data", data)
    play(data)

    run_tablelog("restore", backup, "--data", data)

    with wire(Settings(data)) as tablelog, tablelog.database.reading() as connection:
        [epoch] = Repository(connection, tablelog.first_club.id).club.epochs
    assert Checkpoint.parse(epoch.abandons).size == 9


def test_a_backup_replaces_a_database_that_cannot_be_read(signed):
    data, backup = signed
    (data / "tablelog.sqlite3").write_bytes(damaged := bytes(8192))

    assert run_tablelog("restore", data / "missing.zip", "--data", data).returncode == 1
    assert (data / "tablelog.sqlite3").read_bytes() == damaged
    assert run_tablelog("restore", backup, "--data", data).returncode == 0

    assert "5 events are intact" in run_tablelog("check", "--data", data).stdout
    assert [file.read_bytes() for file in data.glob("before-restore-*/*")] == [damaged]


def test_a_backup_overwrites_only_another_backup(signed):
    data, backup = signed

    assert run_tablelog("backup", data / "tablelog.sqlite3", "--data", data).returncode == 1
    assert run_tablelog("backup", backup, "--data", data).returncode == 0


@pytest.mark.parametrize("command", [["check"], ["backup", "new.zip"]])
def test_a_damaged_key_is_named(signed, command, monkeypatch):
    data, _ = signed
    monkeypatch.chdir(data)
    [key] = data.glob("keys/*.pem")
    key.write_text("")

    outcome = run_tablelog(*command, "--data", data)

    assert outcome.returncode == (command == ["check"])
    assert f"{key.name} is damaged" in outcome.stdout + outcome.stderr


def test_a_folder_with_no_database_does_not_pass_the_check(tmp_path):
    assert "There is no data" in run_tablelog("check", "--data", tmp_path).stderr


def test_an_exported_club_cannot_bring_a_token_for_another_club(idle, referee, tmp_path):
    idle.match_writer.start(referee, as_lines(DUEL))
    with idle.database.writing() as connection:
        tokens.issue(connection, referee.club_id, referee.role)
    export_club(idle, referee.club_id, tmp_path / "club.zip")
    play(tmp_path / "target")

    with wire(Settings(tmp_path / "target")) as target:
        with ZipFile(tmp_path / "club.zip") as real, ZipFile(tmp_path / "odd.zip", "w") as odd:
            for name in real.namelist():
                owner = target.first_club.id if name == "tokens.jsonl" else referee.club_id
                odd.writestr(name, real.read(name).decode().replace(referee.club_id, owner))

        with pytest.raises(BadArchive, match="tokens include some of another club"):
            import_club(target, tmp_path / "odd.zip")


def test_a_restore_ends_a_feed_and_it_resumes_with_no_gap(tmp_path):
    data, backup = tmp_path / "data", tmp_path / "backup.zip"
    with Server(data) as server:
        path = f"/matches/{server.api('/matches', DUEL[:1])['id']}"
        run_tablelog("backup", backup, "--data", data)
        server.api(f"{path}/events", DUEL[1:])
        with server.open(f"/api/v1{path}/feed") as before:
            assert b"id: 4\n" in before
            run_tablelog("restore", backup, "--data", data)
            assert b"id:" not in before.read()

        with server.open(f"/api/v1{path}/feed", **{"Last-Event-ID": "4"}) as after:
            server.api(f"{path}/events", event("stop"))
            assert next(line for line in after if line.startswith(b"id:")) == b"id: 2\n"


def test_publications_and_player_edits_survive_a_restore_a_move_and_an_erasure(tmp_path):
    def kinds(server):
        return [one["type"] for one in server.api("/club/events")["events"]]

    old, restored, moved = tmp_path / "old", tmp_path / "restored", tmp_path / "moved"
    with Server(old) as source:
        league = source.api("/leagues", {"name": "Spring", "published": True})["id"]
        eli = source.api("/players", {"name": "Eli"})["id"]
        source.api("/matches", [start("Chess", ["Eli", "Ana"]), event("result", places={"Eli": 1})])
        source.open(f"/players/{eli}", b"name=Elias").close()
        before = kinds(source)
    assert before == ["league", "publication", "player", "player_edit"]

    for command in (
        ["backup", tmp_path / "backup.zip", "--data", old],
        ["restore", tmp_path / "backup.zip", "--data", restored],
        ["export-club", tmp_path / "club.zip", "--data", restored],
        ["import-club", tmp_path / "club.zip", "--data", moved],
        ["erase", "Elias", "--yes", "--data", moved],
        ["rebuild", "--data", moved],
        ["check", "--data", moved],
    ):
        assert run_tablelog(*command).returncode == 0, command

    with Server(moved, token=source.token) as target:
        assert kinds(target) == [*before, "epoch", "epoch", "erasure"]
        assert "Erased player 1" in target.open(f"/leagues/{league}").read().decode()
        bundle = save(target, f"/leagues/{league}", tmp_path / "league.json")
    assert run_tablelog("verify", bundle).returncode == 0
    assert '"Eli' not in bundle.read_text()
