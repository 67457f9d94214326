from zipfile import ZipFile

import pytest

from events.club.roles import console_of
from events.ledger.verify import read_bundle, verify
from events.refusals import Conflict
from service.app import create_app
from service.application.audit import checkpoints
from service.settings import Settings
from service.upkeep.checking import check_log
from service.upkeep.moving import export_club, import_club
from service.wiring import wire
from tests.support.backups import play
from tests.support.clients import Club
from tests.support.logs import DUEL, as_lines
from tests.support.servers import run_tablelog


def test_a_new_key_begins_an_epoch_and_earlier_bundles_still_verify(idle, tmp_path):
    with idle.projecting():
        club = Club(create_app(idle), idle)
        path = club.scorer.record(DUEL)
        earlier = club.viewer.get(f"{path}/bundle").data
    idle.signer.keys.path(club.id).unlink()
    idle.match_writer.start(console_of(club.id), as_lines(DUEL))
    assert "new-key" in club.viewer.get(f"{path}/bundle").json["detail"]
    where = ("--data", idle.settings.data, "--club", club.id, "--yes")

    made = run_tablelog("new-key", *where, database_url=idle.settings.database_url)

    old, new = (verify(read_bundle(b)) for b in (earlier, club.viewer.get(f"{path}/bundle").data))
    assert old.verifier.fingerprint != new.verifier.fingerprint
    assert new.verifier.fingerprint in made.stdout
    assert [epoch.reason for epoch in new.epochs] == ["new key"]
    again = run_tablelog("new-key", *where, database_url=idle.settings.database_url)
    assert "is not lost" in again.stderr
    export_club(idle, club.id, tmp_path / "club.zip")
    with wire(Settings(tmp_path / "new")) as target:
        import_club(target, tmp_path / "club.zip")
        with target.database.snapshot() as connection:
            assert check_log(connection, target.signer.keys, club.id) == 10


def test_without_its_key_a_club_is_backed_up_and_not_called_restored(tmp_path):
    data, backup = tmp_path / "data", tmp_path / "backup.zip"
    play(data)
    run_tablelog("backup", backup, "--data", data)
    [key] = data.glob("keys/*.pem")
    pem = key.read_bytes()
    key.unlink()

    in_place = run_tablelog("restore", "--in-place", "--data", data)
    backed_up = run_tablelog("backup", backup, "--data", data)

    assert (in_place.returncode, "new-key" in in_place.stderr) == (1, True)
    assert (backed_up.returncode, "cannot sign" in backed_up.stderr) == (0, True)
    assert ZipFile(backup).read(f"keys/{key.name}") == pem


def test_a_page_does_not_wait_for_a_seal_that_cannot_come(idle, referee, monkeypatch):
    idle.match_writer.start(referee, as_lines(DUEL))
    idle.signer.sign(referee.club_id)
    idle.signer.keys.path(referee.club_id).unlink()
    idle.match_writer.start(referee, as_lines(DUEL))
    monkeypatch.setattr(idle.changes, "wait_for", lambda *_: pytest.fail("It waited"))

    assert checkpoints.seal(idle, referee.club_id, None) is None


def test_a_worker_with_another_folder_makes_no_key(postgresql, redis_server, tmp_path):
    urls = postgresql.new_database(), redis_server.url
    with wire(Settings(tmp_path / "servers", *urls)) as server, server.projecting():
        server.match_writer.start(console_of(club_id := server.first_club.id), as_lines(DUEL))
        with wire(Settings(tmp_path / "other", *urls)) as worker:
            worker.signer.makes_the_first_key = False

            with pytest.raises(Conflict, match="--data"):
                worker.signer.sign(club_id)

        assert not (tmp_path / "other/keys").exists()
        assert server.signer.keys.find(club_id)
