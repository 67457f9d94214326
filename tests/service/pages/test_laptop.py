import gzip
import mimetypes
import os
import re
import socket
import sqlite3
import subprocess
import sys
from contextlib import closing
from dataclasses import replace
from zipfile import ZipFile

import pytest

from service.app import create_app
from service.application.access import admission
from service.application.installation.installation import opened
from service.laptop import addresses, set_up
from service.laptop.addresses import Address
from service.laptop.preferences import Preferences
from service.settings import Settings
from service.upkeep.backups import folder
from service.wiring import wire
from tests.support.clients import Client, Club
from tests.support.forms import Browser
from tests.support.laptops import Laptop
from tests.support.logs import ROOT

WIFI, DOCKER = Address("192.168.0.7", "Wi-Fi"), Address("172.17.0.1", "docker0")


@pytest.fixture
def own(tmp_path, monkeypatch):
    monkeypatch.setattr(addresses, "own_addresses", lambda: [WIFI, DOCKER])
    with wire(Settings(tmp_path / "data", listens_on="0.0.0.0", on_a_laptop=True)) as tablelog:
        yield Laptop(tablelog)


def test_the_likeliest_address_comes_first():
    wired = Address("10.0.0.4", "Ethernet")

    assert sorted([DOCKER, wired, WIFI], key=addresses._unlikelihood) == [WIFI, wired, DOCKER]


@pytest.mark.parametrize("host", ["127.0.0.1", "localhost", "0.0.0.0", "[::1]"])
def test_no_local_address_goes_to_a_phone(own, host):
    url, shut = f"http://{host}:8000/join/x", replace(own.settings, listens_on="127.0.0.1")

    assert addresses.for_phones(url, own.settings) == "http://192.168.0.7:8000/join/x"
    assert addresses.for_phones(url, shut) is None
    assert addresses.for_phones("https://club.example/x", shut) == "https://club.example/x"


def test_a_public_address_stands_over_a_containers_own(own):
    def given(address):
        return addresses.for_phones(
            "http://localhost:8000/x?y", replace(own.settings, public_url=address)
        )

    assert given("https://club.example/") == "https://club.example/x?y"
    assert given("http://127.0.0.1:8000") is None


@pytest.mark.parametrize("offline", [True, False])
def test_setting_up_blames_the_internet_only_if_that_is_the_cause(tmp_path, offline):
    with socket.socket() as unanswered:
        unanswered.bind(("127.0.0.1", 0))
        index = f"http://127.0.0.1:{unanswered.getsockname()[1]}" if offline else tmp_path.as_uri()
        pip = [sys.executable, "-m", "pip", "--isolated", "download", "--quiet", "--retries", "1"]
        pip += ["--disable-pip-version-check", "--index-url", index, "granian"]
        with pytest.raises(subprocess.CalledProcessError) as failed:
            subprocess.run(
                pip, check=True, capture_output=True, env={"PIP_CONFIG_FILE": os.devnull}
            )

    assert ("internet connection" in set_up.why_it_failed(failed.value)) == offline


def test_links_carry_the_address_that_the_organiser_picked(own):
    assert "http://192.168.0.7/" in own.page.get("/connect").text

    own.page.post("/connect", {"phones": "yes", "address": DOCKER.ip})

    assert Preferences.of(own.settings.data).host == "0.0.0.0"
    assert own.page.link_from("/club/devices").startswith("http://172.17.0.1/join/")


def test_while_phones_are_shut_out_a_link_has_no_qr_code(club, signed_in):
    shown = signed_in(club.organiser).post("/club/devices").text

    assert "/connect" in shown
    assert "<svg" not in shown


def test_starting_again_signs_the_owner_in_and_leaves_no_spare_link(own):
    def start(browser):
        token = admission.invite_the_laptops_owner(own.console)
        assert browser.get(f"/start/{token}").location == "/"
        assert browser.get(f"/start/{token}").status_code == 404
        return len(own.organiser.get("/tokens").json["tokens"])

    without_a_cookie = Browser(own.app)

    assert start(own.page) + 1 == start(without_a_cookie) == start(without_a_cookie)
    assert without_a_cookie.get("/backups").status_code == 200


def test_a_recovery_code_signs_in_however_it_is_typed_until_it_is_replaced(app, club, signed_in):
    code = signed_in(club.organiser).link_from("/club/recovery-code")
    assert Client(app, code).get("/club").status_code == 401
    typed, later = code.lower().replace("-", " ").replace("0", "o"), signed_in()

    assert later.post("/sign-in", {"token": typed}).status_code == 303

    later.post("/club/recovery-code")
    assert signed_in().post("/sign-in", {"token": code}).status_code == 403
    assert later.get("/webhooks").status_code == 200


def test_only_the_first_club_of_a_laptop_reaches_its_backups(own, club, signed_in):
    second = Browser(own.app, Club(own.app, own.tablelog).organiser)

    for organiser in (second, signed_in(club.organiser)):
        assert organiser.get("/backups").status_code == 409
        assert organiser.post("/connect", {"phones": "yes"}).status_code == 409


def test_a_database_is_backed_up_as_it_was_before_an_upgrade(tmp_path):
    settings, stored = Settings(tmp_path), ROOT / "tests/data/stored-1/database.sql.gz"
    with closing(sqlite3.connect(settings.sqlite_file)) as database:
        database.executescript(gzip.decompress(stored.read_bytes()).decode())

    for _ in range(2):
        with opened(settings):
            [backup] = folder.listing(settings)

    with closing(
        sqlite3.connect(ZipFile(backup.file).extract("tablelog.sqlite3", tmp_path / "x"))
    ) as old:
        assert old.execute("SELECT * FROM alembic_version").fetchall() == [("0004",)]


def test_scripts_are_served_as_scripts_whatever_the_registry_says(running):
    mimetypes.add_type("text/plain", ".js")

    assert create_app(running).test_client().get("/static/site.js").mimetype == "text/javascript"


def test_the_scripts_use_nothing_that_ios_15_lacks():
    newer = (
        r"\.at\(|AbortSignal\.|requestSubmit|FormData\([^)]*,|\.submitter|structuredClone|findLast"
    )
    newer += r"|hasOwn\(|toSorted|\(\?<[=!]"

    scripts = ROOT.glob("service/pages/**/*.js")

    assert [script.name for script in scripts if re.search(newer, script.read_text())] == []
