"""Moves clubs between installations, on either kind of database, with their proofs intact."""

import sqlite3
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager
from functools import partial
from pathlib import Path
from typing import Any
from zipfile import ZipFile

import msgspec
from sqlalchemy import URL, ColumnElement, Connection, LargeBinary, Table, delete, select, update

from events.ledger.notes import decode
from events.messages import say
from events.store import clubs, tables, trees
from events.store.books import OpenBook
from events.store.clubs import Club
from events.store.database import Database, insert_all
from events.store.errors import Conflict
from events.store.log import Recorder
from events.store.roles import Role
from events.store.stamps import now
from migrations import migrate
from projections.positions import positions
from service import tokens
from service.upkeep.archives import BadArchive, reading_archive, writing_archive
from service.upkeep.backups import install_key
from service.upkeep.checking import check_log
from service.wiring import Tablelog

FORMAT = b"tablelog-club/1\n"


def _own_rows(club_id: str) -> dict[Table, ColumnElement[bool]]:
    """Every table that cannot be worked out again, each after those that it refers to."""
    matches = select(tables.matches.c.id).filter_by(club_id=club_id)
    players = select(tables.players.c.id).filter_by(club_id=club_id)
    by_club = (tables.events, tables.matches, tables.players, tables.leagues, tables.import_keys)
    by_club += (tables.catalogue, tables.checkpoints, tokens.tokens)  # type: ignore[assignment]
    return {
        tables.clubs: tables.clubs.c.id == club_id,
        **{table: table.c.club_id == club_id for table in by_club},
        tables.texts: tables.texts.c.stream_id.in_(matches) | (tables.texts.c.stream_id == club_id),
        tables.aliases: tables.aliases.c.player_id.in_(players),
        tables.entrants: tables.entrants.c.match_id.in_(matches),
        tokens.table_links: tokens.table_links.c.match_id.in_(matches),
    }


def export_club(tablelog: Tablelog, club_id: str, file: Path) -> None:
    tablelog.notary.sign(club_id)
    with tablelog.database.snapshot() as connection, writing_archive(file) as archive:
        archive.writestr("format", FORMAT)
        archive.write(tablelog.notary.keys.path(club_id), "key.pem")
        for table, own in _own_rows(club_id).items():
            with archive.open(f"{table.name}.jsonl", "w", force_zip64=True) as output:
                rows = _stored(connection, table, own)
                output.writelines(msgspec.json.encode(row) + b"\n" for row in rows)


def import_club(tablelog: Tablelog, file: Path) -> Club:
    with reading_archive(file) as archive, tablelog.database.writing() as connection:
        if archive.read("format") != FORMAT:
            raise BadArchive("A later release of Tablelog made it. Install that release.")
        [club_id] = [row["id"] for row in _rows(archive, tables.clubs)]
        _drop_if_unused(connection, tablelog.first_club)
        _take_in(tablelog, connection, club_id, lambda table, _: _rows(archive, table))
        # The first club of an installation stays its first.
        connection.execute(update(tables.clubs).filter_by(id=club_id).values(created=now()))
        install_key(tablelog, club_id, archive.read("key.pem"))
        return clubs.get(connection, club_id)


def move_from_sqlite(tablelog: Tablelog, retired: Path) -> list[Club]:
    """Moves every club of the data folder's SQLite file, which is then kept as `retired`."""
    with (
        _retiring(tablelog.settings.sqlite_file, retired) as old,
        old.snapshot() as source,
        tablelog.database.writing() as connection,
    ):
        _drop_if_unused(connection, tablelog.first_club)
        every = clubs.every(source)
        for club in every:
            _take_in(tablelog, connection, club.id, partial(_stored, source))
        return every


@contextmanager
def _retiring(file: Path, retired: Path) -> Iterator[Database]:
    """A server that went on writing to the old file would acknowledge events that are lost."""
    try:
        with closing(sqlite3.connect(file, timeout=1)) as alone:
            alone.execute("PRAGMA journal_mode=DELETE")  # It fails while anyone has the file open.
    except sqlite3.OperationalError:
        raise Conflict(say("The SQLite database is in use. Stop the server first.")) from None
    file.rename(retired)
    try:
        with closing(Database(URL.create("sqlite", database=str(retired)))) as old:
            with old.writing() as connection:
                migrate(connection)
            yield old
    except BaseException:
        retired.rename(file)
        raise


def _take_in(
    tablelog: Tablelog,
    connection: Connection,
    club_id: str,
    rows: Callable[[Table, ColumnElement[bool]], Iterable[dict[str, Any]]],
) -> None:
    if any(club.id == club_id for club in clubs.every(connection)):
        raise BadArchive("This installation already has that club.")
    for table, own in _own_rows(club_id).items():
        insert_all(connection, table, rows(table, own))
    head = check_log(connection, None, club_id)
    while trees.extend(connection, club_id, 50_000) < head:
        continue
    desk = OpenBook(connection, Recorder("console", club_id, Role.ORGANISER))
    tablelog.notary.begin_epoch(desk, "move")


def _stored(
    connection: Connection, table: Table, own: ColumnElement[bool]
) -> Iterator[dict[str, Any]]:
    query = select(table).where(own).order_by(*table.primary_key)
    return (row._asdict() for row in connection.execute(query.execution_options(yield_per=5_000)))


def _rows(archive: ZipFile, table: Table) -> Iterator[dict[str, Any]]:
    binary = [column.name for column in table.c if isinstance(column.type, LargeBinary)]
    with archive.open(f"{table.name}.jsonl") as lines:
        for row in map(msgspec.json.decode, lines):
            yield row | {name: decode(row[name]) for name in binary}


def _drop_if_unused(connection: Connection, club: Club) -> None:
    """A new installation makes an empty club, which must not stand before the one moved in."""
    others = [table for table in _own_rows(club.id) if "club_id" in table.c]
    if not any(
        connection.execute(select(t.c.club_id).filter_by(club_id=club.id).limit(1)).first()
        for t in others
    ):
        connection.execute(delete(positions).filter_by(club_id=club.id))
        connection.execute(delete(tables.clubs).filter_by(id=club.id))
