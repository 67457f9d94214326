"""What a release stored must open in every later one. Never make these files afresh."""

import gzip
import json
import shutil
import sqlite3
from contextlib import closing
from dataclasses import replace
from operator import itemgetter

import pytest

from events.club.roles import Role
from events.ledger.verify import read_bundle, verify
from events.store.repository import Repository
from service.app import create_app
from service.application.access.admission import issue_token
from service.application.installation.installation import every_club
from service.auth.access import Caller
from service.settings import Settings
from service.upkeep import reindexing
from service.upkeep.checking import check_log
from service.wiring import wire
from tests.support.clients import Client
from tests.support.forms import Browser
from tests.support.laptops import laptop
from tests.support.logs import ROOT
from tests.support.servers import run_tablelog

STORED = ROOT / "tests/data/stored-1"


def read(name):
    return gzip.decompress((STORED / f"{name}.gz").read_bytes())


FIRST_LINES = "SELECT league_id, form, line FROM standings"
# The official table is stored only while it differs from the provisional one.
LINES = """SELECT league_id, wanted.value, line.value
    FROM league_tables, json_each(lines) AS line, json_each('["provisional", "official"]') AS wanted
    WHERE form = wanted.value OR league_id NOT IN (
        SELECT league_id FROM league_tables WHERE form = 'official')"""


def leaves_and_results(file, lines=LINES):
    with closing(sqlite3.connect(file)) as database:
        leaves = database.execute("SELECT leaf FROM events ORDER BY position").fetchall()
        places = database.execute("SELECT match_id, label, place, score FROM placings").fetchall()
        lines = database.execute(lines).fetchall()
    standing = itemgetter("player", "rank", "points")
    table = {(id, form, standing(json.loads(line))) for id, form, line in lines}
    return leaves, set(places), table


def test_a_database_of_the_first_format_opens_whole_and_gives_the_same_results(tmp_path):
    settings = Settings(tmp_path)
    with closing(sqlite3.connect(settings.sqlite_file)) as database:
        database.executescript(read("database.sql").decode())
    before = leaves_and_results(settings.sqlite_file, FIRST_LINES)

    with wire(settings) as tablelog:
        with tablelog.database.writing() as connection:
            club_id = connection.exec_driver_sql("SELECT club_id FROM events").scalar()
            assert check_log(connection, None, club_id) == 436
            for table in ("placings", "league_tables"):
                connection.exec_driver_sql(f"DELETE FROM {table}")
        tablelog.runner.rebuild(club_id)

    assert all(before)
    assert leaves_and_results(settings.sqlite_file) == before


def test_a_bundle_of_the_first_format_still_verifies():
    verified = verify(read_bundle(read("tournament-bundle.json")))

    assert verified.bundle.result["sealed"]


@pytest.mark.parametrize("command", ["restore backup.zip", "import-club club.zip"])
def test_a_backup_and_a_club_of_the_second_format_open_whole_and_keep_reasons_private(
    tmp_path, command
):
    second, (action, file) = STORED.with_name("stored-2"), command.split()
    earlier = read_bundle(gzip.decompress((second / "tournament-bundle.json.gz").read_bytes()))

    assert run_tablelog(action, second / file, "--data", tmp_path).returncode == 0

    assert run_tablelog("check", "--data", tmp_path).returncode == 0
    with laptop(tmp_path) as own:
        league = f"/leagues/{earlier.id}"
        later = read_bundle(own.visitor.get(f"{league}/bundle").data)
        assert verify(later).bundle.result == verify(earlier).bundle.result
        readers = (own.referee, own.visitor)
        assert ["Came late" in one.get(f"{league}/standings").text for one in readers] == [
            True,
            False,
        ]
        [webhook] = own.organiser.get("/webhooks").json["webhooks"]
        assert webhook["paused"] == ("restored" if action == "restore" else None)


FACTS = STORED.with_name("stored-2") / "facts-in-ids"


@pytest.mark.parametrize(("name", "rows"), [("ended", 3), ("running", 5), ("tournament", 2)])
def test_a_bundle_of_the_second_format_verifies_by_the_rules_that_made_it(name, rows):
    bundle = read_bundle(gzip.decompress((FACTS / f"{name}-bundle.json.gz").read_bytes()))

    assert len(verify(bundle).bundle.result["provisional"]) == rows


@pytest.mark.parametrize("how", ["database", "restore backup.zip", "import-club club.zip"])
def test_facts_that_the_second_format_kept_in_ids_keep_their_meaning(tmp_path, how):
    if how == "database":
        shutil.unpack_archive(FACTS / "backup.zip", tmp_path)
    else:
        action, file = how.split()
        assert run_tablelog(action, FACTS / file, "--data", tmp_path).returncode == 0

    with wire(Settings(tmp_path)) as tablelog:
        tablelog.sweep()
        [club] = [one for one in every_club(tablelog) if one.name == "Test club"]
        token = issue_token(Caller.at_the_console(replace(tablelog, first_club=club)), Role.REFEREE)
        api = Client(app := create_app(tablelog), token["token"])
        leagues = {one["name"]: one["id"] for one in api.get("/leagues").json["leagues"]}
        night, _, _, rematch, first, *_ = api.get("/matches").json["matches"][1:]

        def ranked(name):
            rows = api.get(f"/leagues/{leagues[name]}/standings").json["standings"]
            return {row["player"] for row in rows}

        # That release counted Ivy, a no-show, as having played. Only a sealed table still does.
        assert (ranked("Running"), ranked("Open")) == ({"Ana", "Ben", "Hal"}, {"Hal", "Ivy"})
        # That release ended this season with a bot's match in it, and an ended table stays.
        assert ranked("Ended") == {"Ana", "Ben", "Cho"}
        [round] = api.get(f"/tournaments/{leagues['Open']}").json["rounds"]
        assert (round["tables"][0]["source"], night["table"]) == ("walkover", 1)
        assert rematch["id"] in Browser(app, api).post(f"/matches/{first['id']}/rematch").location
        assert all(
            verify(read_bundle(api.get(f"/leagues/{id}/bundle").data)) for id in leagues.values()
        )
        with tablelog.database.reading() as connection:
            assert list(reindexing.differences(Repository(connection, club.id))) == []
