"""A copy of the SQLite file, on its way into a backup or out of one."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from sqlalchemy import URL

from events.commands.club import clubs
from events.store.database import Database
from migrations import migrate
from service.upkeep.archives import Archive, BadArchive

DATABASE = "tablelog.sqlite3"

DAMAGED_ROWS = (ValueError, LookupError)
"""What reading a log raises when the file is sound, and someone has changed its rows."""


def copy_database(source: str | Path, target: str | Path) -> None:
    # A plain copy of the file would miss what is still in the journal, and look sound.
    with closing(sqlite3.connect(source, 30)) as old, closing(sqlite3.connect(target, 30)) as new:
        old.backup(new)


def is_sound(file: Path) -> bool:
    try:
        with closing(sqlite3.connect(file, 30)) as database:
            return bool(database.execute("PRAGMA quick_check(1)").fetchone() == ("ok",))
    except sqlite3.OperationalError:
        return True  # It is busy or out of reach, which is no damage.
    except sqlite3.DatabaseError:
        return False


@contextmanager
def migrated(copy: Path) -> Iterator[Database]:
    with closing(Database(URL.create("sqlite", database=str(copy)))) as database:
        with database.writing() as connection:
            migrate(connection)
        yield database


@contextmanager
def unpacked(archive: Archive, folder: Path) -> Iterator[Database]:
    """Unpacks the backup's database, as `DATABASE` in that folder."""
    archive.extract(DATABASE, folder / DATABASE)
    with migrated(folder / DATABASE) as database:
        with database.reading() as connection:
            if not clubs.every(connection):
                raise BadArchive("It holds no club.")
        yield database
