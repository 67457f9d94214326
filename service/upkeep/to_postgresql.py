"""Moves a whole installation from SQLite to PostgreSQL. If it is broken off, run it again."""

import sqlite3
from contextlib import closing
from functools import partial
from pathlib import Path

from sqlalchemy import URL, Connection, select

from events.commands.club import clubs
from events.commands.club.clubs import Club
from events.ledger.notes import NotProved
from events.refusals import Conflict
from events.store import log
from events.store.database import Database
from events.store.schema import events
from migrations import NewerSchema, migrate
from service.upkeep.archives import BadArchive
from service.upkeep.club_rows import drop_if_unused, stored, take_in
from service.wiring import Tablelog


def move_from_sqlite(tablelog: Tablelog, retired: Path) -> list[Club]:
    """Moves every club of the data folder's SQLite file, which is then kept as `retired`."""
    file, moving = tablelog.settings.sqlite_file, tablelog.settings.moving_file
    if not moving.exists():
        _require_unused(file)
        # A server that went on writing to the old file would acknowledge events that are lost.
        file.rename(moving)
    try:
        every = _move(tablelog, moving)
    except (BadArchive, NewerSchema, NotProved):
        # After any other error, PostgreSQL may have committed, and the old file must stay idle.
        moving.rename(file)
        raise
    moving.rename(retired)
    return every


def _move(tablelog: Tablelog, file: Path) -> list[Club]:
    with closing(Database(URL.create("sqlite", database=str(file)))) as old:
        with old.writing() as connection:
            migrate(connection)
        with old.snapshot() as source, tablelog.database.writing() as connection:
            every = clubs.every(source)
            if not all(_has_arrived(source, connection, club.id) for club in every):
                drop_if_unused(connection, tablelog.first_club)
                for club in every:
                    take_in(tablelog, connection, club.id, partial(stored, source))
            return every


def _has_arrived(source: Connection, target: Connection, club_id: str) -> bool:
    head = log.head(source, club_id)
    last = select(events.c.leaf_hash).filter_by(club_id=club_id, position=head)
    return log.head(target, club_id) > head and source.scalar(last) == target.scalar(last)


def _require_unused(file: Path) -> None:
    try:
        with closing(sqlite3.connect(file, timeout=1)) as alone:
            alone.execute("PRAGMA journal_mode=DELETE")  # It fails while anyone has the file open.
    except sqlite3.OperationalError:
        raise Conflict("The SQLite database is in use. Stop the server first.") from None
