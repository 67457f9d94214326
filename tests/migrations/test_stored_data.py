"""What a release stored must open in every later one. Never make these files afresh."""

import gzip
import json
import sqlite3
from contextlib import closing
from operator import itemgetter

import pytest

from events.ledger.verify import read_bundle, verify
from service.settings import Settings
from service.upkeep.checking import check_log
from service.wiring import wire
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
