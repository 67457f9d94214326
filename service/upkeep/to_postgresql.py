"""Moves a whole installation from SQLite to PostgreSQL. If it is broken off, run it again."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import partial
from pathlib import Path

from sqlalchemy import URL, Connection, select

from events.messages import say
from events.store import clubs, log
from events.store.clubs import Club
from events.store.database import Database
from events.store.errors import Conflict
from events.store.tables import events
from migrations import migrate
from service.settings import Settings
from service.upkeep.club_rows import drop_if_unused, stored, take_in
from service.wiring import Tablelog


def move_from_sqlite(tablelog: Tablelog, retired: Path) -> list[Club]:
    """Moves every club of the data folder's SQLite file, which is then kept as `retired`."""
    resumed = tablelog.settings.moving_file.exists()
    with (
        _retiring(tablelog.settings, retired) as old,
        old.snapshot() as source,
        tablelog.database.writing() as connection,
    ):
        every = clubs.every(source)
        if not (resumed and all(_has_arrived(source, connection, club.id) for club in every)):
            drop_if_unused(connection, tablelog.first_club)
            for club in every:
                take_in(tablelog, connection, club.id, partial(stored, source))
        return every


def _has_arrived(source: Connection, target: Connection, club_id: str) -> bool:
    head = log.head(source, club_id)
    last = select(events.c.leaf_hash).filter_by(club_id=club_id, position=head)
    return log.head(target, club_id) > head and source.scalar(last) == target.scalar(last)


@contextmanager
def _retiring(settings: Settings, retired: Path) -> Iterator[Database]:
    """A server that went on writing to the old file would acknowledge events that are lost."""
    file, moving = settings.sqlite_file, settings.moving_file
    if not (resumed := moving.exists()):
        try:
            with closing(sqlite3.connect(file, timeout=1)) as alone:
                alone.execute("PRAGMA journal_mode=DELETE")  # It fails while the file is in use.
        except sqlite3.OperationalError:
            raise Conflict(say("The SQLite database is in use. Stop the server first.")) from None
        file.rename(moving)
    try:
        with closing(Database(URL.create("sqlite", database=str(moving)))) as old:
            with old.writing() as connection:
                migrate(connection)
            yield old
    except Exception:
        if not resumed:
            moving.rename(file)
        raise
    moving.rename(retired)
