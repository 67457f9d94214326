import io
import shutil
import signal
from collections import namedtuple
from pathlib import Path
from subprocess import PIPE
from zipfile import ZipFile

import pytest

from service.application.installation import backups, installation
from service.laptop.preferences import Preferences
from service.settings import Settings
from service.upkeep.backups import folder
from service.upkeep.backups.folder import Occasion
from tests.support.films import FILM, HASH, send
from tests.support.forms import Browser
from tests.support.laptops import laptop, link_in
from tests.support.leagues import played
from tests.support.servers import (
    TABLELOG,
    Process,
    Server,
    environment,
    eventually,
    free_port,
    run_tablelog,
)
from tests.support.tournaments import Day


def listed(every):
    return [(one.occasion, ", ".join(map(str, backups.described(one)))) for one in every]


def test_a_change_is_backed_up_within_minutes_and_a_round_at_once(own):
    own.wait(60)
    assert own.backups == []
    day = Day(own)
    own.wait(4)
    assert own.backups == []
    own.wait(1)
    day.begin()
    own.wait()
    day.do("result", table=1, places=[1, 2, 3, 4])
    own.wait(5)

    own.wait(600)

    assert listed(own.backups) == [
        (Occasion.PLAY, "Open: round 1 begun, 1 of 2 results in, 2 matches"),
        (Occasion.ROUND, "Open: round 1 begun, 0 of 2 results in, 2 matches"),
        (Occasion.PLAY, "0 matches"),
    ]
    assert "1 of 2 results in" in own.page.get("/backups").text


def test_a_server_backs_up_when_a_round_begins_and_when_it_stops(tmp_path):
    with Server(tmp_path) as server:
        day = "/tournaments/" + server.api("/tournaments", {"name": "Cup", "game": "Azul"})["id"]
        server.api(f"{day}/people", {"change": "check_in", "players": ["Ana", "Ben", "Cho"]})
        server.api(f"{day}/seating", {})
        server.api(f"{day}/start", {})
        eventually(lambda: "round 1 begun" in run_tablelog("backups", "--data", tmp_path).stdout)
        server.api("/matches", played("Ana Ben"))

    assert listed(folder.listing(Settings(tmp_path)))[0] == (
        Occasion.STOP,
        "Cup: round 1 begun, 0 of 1 results in, 2 matches",
    )


def test_closing_the_window_is_a_clean_stop(tmp_path):
    Preferences.change(data := tmp_path / "data", port=free_port())
    (file := tmp_path / "night.csv").write_text("match,player,place\n1,Ana,1\n1,Ben,2\n")
    options = {"env": environment(), "stdout": PIPE, "encoding": "utf-8"}
    with Process([TABLELOG, "start", "--data", data, "--no-browser"], **options) as running:
        link_in(running.process.stdout)
        assert run_tablelog("import", file, "--league", "Spring", "--data", data).returncode == 0

        assert running.stop(signal.SIGHUP) == 0

    assert listed(folder.listing(Settings(data)))[0][1] == "1 match"


def test_old_backups_are_thinned_out_and_today_keeps_its_points(own):
    own.settings.backups.mkdir()
    made = [f"daily-2025{month:02}{day:02}-120000" for month in (1, 2) for day in range(1, 11)]
    made += [f"automatic-20250301-{h}{m:02}00" for h in (11, 12, 13) for m in range(0, 60, 5)]
    made += ["round-begun-20250301-110100", "tablelog-automatic-20250101-010000"]
    for name in made:
        (own.settings.backups / f"{name}-000000.zip").touch()
    (mine := own.settings.backups / "my own.zip").touch()

    folder.prune(own.settings)

    kept = [f"{one.made:%m%d %H%M}" for one in own.backups]
    assert kept[:12] == [f"0301 13{minute:02}" for minute in range(55, -1, -5)]
    assert kept[12:15] == ["0301 1255", "0301 1155", "0301 1101"]
    assert (kept[15], kept[-2:], len(kept)) == ("0210 1200", ["0110 1200", "0101 0100"], 26)
    assert mine.exists()


def test_a_full_disk_is_left_to_the_database_and_the_organiser_is_told(own, monkeypatch):
    monkeypatch.setattr(shutil, "disk_usage", lambda _: namedtuple("Usage", "free")(2**20))
    own.scorer.post("/matches", played("Ana Ben"))
    assert "in no backup" not in own.page.get("/").text

    with pytest.raises(OSError, match="too full"):
        own.wait(5)

    assert "in no backup" in own.page.get("/").text
    assert "Make room" in own.page.post("/backups").text
    monkeypatch.undo()
    own.wait()
    assert "in no backup" not in own.page.get("/").text


def test_a_seal_is_backed_up_at_once_and_a_download_lacks_nothing(own, tmp_path):
    (day := Day(own, rounds=1)).play()
    day.begin("cut")
    own.wait()
    day.finish()
    day.do("seal")
    own.wait()
    assert [holds for _, holds in listed(own.backups)] == [
        "Open: sealed, 3 matches",
        "Open: the final begun, 0 of 1 results in, 3 matches",
    ]
    own.scorer.post("/matches", played("Late Comer"))

    file = own.page.post("/backups/download", follow_redirects=True).data

    with laptop(tmp_path / "new") as new:
        new.restore(new.upload(file))
        assert "Comer" in new.page.get("/players").text


@pytest.mark.parametrize("loss", [Path.unlink, lambda file: file.write_bytes(b"")])
def test_a_database_that_is_gone_or_empty_is_offered_its_backup(tmp_path, loss):
    with laptop(tmp_path) as own:
        own.scorer.post("/matches", played("Ana Ben"))
        own.wait()
    loss(own.settings.sqlite_file)
    Preferences.change(tmp_path, port=free_port())
    options = {"env": environment(), "stdin": PIPE, "stdout": PIPE, "encoding": "utf-8"}

    with Process([TABLELOG, "start", "--data", tmp_path, "--no-browser"], **options) as running:
        print("y", file=running.process.stdin, flush=True)
        link_in(running.process.stdout)

    with laptop(tmp_path) as own:
        assert own.names() == {"Ana", "Ben"}


def test_damage_never_offers_what_a_restore_has_discarded(tmp_path):
    def offered():
        whole = settings.sqlite_file.read_bytes()
        settings.sqlite_file.write_bytes(bytes(8192))
        backup = installation.backup_to_fall_back_on(settings)
        settings.sqlite_file.write_bytes(whole)
        return backup and listed([backup])[0][1]

    with laptop(tmp_path) as own:
        settings = own.settings
        own.scorer.post("/matches", played("Ana Ben"))
        good = own.back_up()
        own.scorer.post("/matches", played("A Mistake"))
        own.back_up()
        own.restore(good)
    assert offered() is None

    with laptop(tmp_path) as own:
        own.wait()
        folder.place_for(settings, Occasion.PLAY).write_text("It is damaged too.")
    assert offered() == "1 match"


def zipped_again(data, folder_name):
    with ZipFile(io.BytesIO(data)) as old, ZipFile(again := io.BytesIO(), "w") as new:
        new.writestr("__MACOSX/backup/._tablelog.sqlite3", b"")
        for name in old.namelist():
            new.writestr(folder_name + name, old.read(name))
    return again.getvalue()


@pytest.mark.parametrize("within", ["", "백업 (1)/", "Desktop\\backup\\"])
def test_a_download_holds_the_videos_however_it_is_zipped_again(own, tmp_path, within):
    match = own.scorer.record(played("Ana Ben"))
    send(own.scorer, match, FILM)
    file = own.page.get(f"/backups/{own.back_up()}").data
    with laptop(tmp_path / "new") as new:
        assert "nothing changed" in new.upload(file[:-99])

        shown = new.restore(new.upload(zipped_again(file, within)))

        assert ("has no record of it" in shown, "not on this computer" in shown) == (True, False)
        assert new.page.get(f"/api/v1{match}/files/{HASH}").data == FILM


def test_a_restore_and_a_check_name_the_files_that_are_missing(own, tmp_path):
    send(own.scorer, own.scorer.record(played("Ana Ben")), FILM)
    file = own.settings.backups / own.back_up()

    restored = run_tablelog("restore", file, "--data", tmp_path / "new")
    checked = run_tablelog("check", "--data", tmp_path / "new")

    assert (restored.returncode, checked.returncode) == (0, 1)
    for said in (restored.stderr, checked.stdout):
        assert HASH[:12] in said
        assert "(Ana, Ben) is missing" in said
    with laptop(tmp_path / "new") as new:
        assert "not on this computer" in new.page.get("/backups").text


def test_a_backup_of_an_earlier_release_says_what_it_holds(own):
    own.scorer.post("/matches", played("Ana Ben"))
    new = own.settings.backups / own.back_up()
    with (
        ZipFile(new) as made,
        ZipFile(new.with_name("daily-20250101-120000-000000.zip"), "w") as old,
    ):
        old.writestr("tablelog.sqlite3", made.read("tablelog.sqlite3"))

    assert listed(own.backups)[1] == (Occasion.DAILY, "1 match")


def test_over_plain_http_only_the_laptop_itself_takes_or_restores_a_backup(own):
    own.scorer.post("/matches", played("Ana Ben"))
    path, phone = f"/backups/{own.back_up()}", Browser(own.app, own.organiser)
    phone.http.environ_base["REMOTE_ADDR"] = "203.0.113.9"

    asked = [phone.get(path), phone.post(f"{path}/restore"), phone.post(f"{path}/delete")]

    assert {one.status_code for one in [*asked, phone.post("/backups/restore")]} == {403}
    assert "use the laptop itself" in phone.get("/backups").text
    assert phone.get(path, base_url="https://localhost").status_code == 200


def test_a_clock_that_was_set_back_costs_no_backup(own):
    own.scorer.post("/matches", played("Ana Ben"))
    file = own.settings.backups / own.back_up()
    for minute in range(12):
        shutil.copy(file, file.with_name(f"automatic-20990101-12{minute:02}00-000000.zip"))
    own.scorer.post("/matches", played("Cho Dee"))

    own.wait(5)

    assert (listed(own.backups)[0][1], own.backups[0].made.year < 2099) == ("2 matches", True)


def test_an_accepted_invitation_is_backed_up(own):
    own.scorer.post("/matches", played("Ana Ben"))
    link = own.page.link_from("/club/invitations", {"role": "referee"})
    own.wait()

    Browser(own.app).post(link, {"name": "Kim"})
    own.wait(5)

    assert len(own.backups) == 2


def test_the_room_for_a_backup_counts_its_videos(own, monkeypatch):
    send(own.scorer, own.scorer.record(played("Ana Ben")), FILM + bytes(4 * 2**20))
    monkeypatch.setattr(shutil, "disk_usage", lambda _: namedtuple("Usage", "free")(67 * 2**20))

    own.wait()

    assert ("Make room" in own.page.post("/backups").text, len(own.backups)) == (True, 1)
