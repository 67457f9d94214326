"""Each runs in a Python of its own, because a former module warns only when first imported."""

import subprocess
import sys

from events.former.table import MOVED, RENAMED


def python(program, *flags):
    done = subprocess.run([sys.executable, *flags, "-c", program], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done


def test_a_program_written_for_the_first_release_runs_and_is_told_the_new_names(tmp_path):
    done = python(f"""
from pathlib import Path
from events.league.book import Book, ZoneSet
from events.store import books, leagues
from events.store.roles import console_of
from events.store.scribe import Scribe
from events.store.tables import clubs, matches
from service.files.model import *
from service.settings import Settings
from service.wiring import wire

with wire(Settings(Path({str(tmp_path)!r}))) as tablelog:
    with books.Clerk(tablelog.database, print).open(console_of(tablelog.first_club.id)) as desk:
        leagues.found(desk, "Spring")
    assert isinstance(tablelog.scribe, Scribe) and isinstance(desk.book, Book)
print(Book([ZoneSet(zone="Asia/Seoul")]).zone, matches.name, Entry.__name__)
""")

    assert done.stdout.splitlines()[-1] == "Asia/Seoul matches FileResult"
    assert (
        "<string>:3: DeprecationWarning: events.league.book.Book is now events.club" in done.stderr
    )
    assert "events.store.tables.matches is now events.commands.tables.matches" in done.stderr


def test_a_limit_set_under_its_former_name_takes_effect():
    done = python("""
import service.auth.throttle, service.throttle
service.throttle.MOST_STREAMS = 7
print(service.auth.throttle.MOST_STREAMS)
""")

    assert done.stdout == "7\n"


def test_every_entry_of_the_table_leads_somewhere():
    homes = sorted({home for homes in MOVED.values() for home in homes.split()})

    done = python(f"""
from pkgutil import resolve_name
print(len([resolve_name(name + ":") for name in {[*MOVED, *homes]}]))
print(all(resolve_name(old) is resolve_name(new) for old, new in {RENAMED}.items()))
""")

    assert done.stdout.split() == [str(len(MOVED) + len(homes)), "True"]


def test_tablelog_itself_uses_no_former_name():
    done = python(
        """
import importlib, pkgutil
for package in ("events", "projections", "service", "worker"):
    for found in pkgutil.walk_packages(importlib.import_module(package).__path__, package + "."):
        importlib.import_module(found.name)
""",
        "-Walways::DeprecationWarning",
    )

    assert " is now " not in done.stderr


def test_a_patch_under_a_former_name_takes_effect_and_is_undone():
    done = python("""
from unittest import mock
import events.store, events.commands.matches as now
with mock.patch("events.store.matches.load", 7):
    print(now.load)
print(now.load.__name__, events.store.scribe.Scribe.__name__)
""")

    assert done.stdout.split() == ["7", "load", "MatchWriter"]
