"""Moves one club between installations, on either kind of database, with its proofs intact."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any
from zipfile import ZipFile

import msgspec
from sqlalchemy import ColumnElement, Connection, LargeBinary, Table, delete, select, update

from events.ledger.notes import decode
from events.store import clubs, tables, trees
from events.store.books import OpenBook
from events.store.clubs import Club
from events.store.database import insert_all
from events.store.log import Recorder
from events.store.roles import Role
from events.store.stamps import now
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
            query = select(table).where(own).order_by(*table.primary_key)
            with archive.open(f"{table.name}.jsonl", "w", force_zip64=True) as output:
                for rows in connection.execute(
                    query.execution_options(yield_per=5_000)
                ).partitions():
                    output.write(
                        msgspec.json.Encoder().encode_lines([row._asdict() for row in rows])
                    )


def import_club(tablelog: Tablelog, file: Path) -> Club:
    with reading_archive(file) as archive, tablelog.database.writing() as connection:
        if archive.read("format") != FORMAT:
            raise BadArchive("A later release of Tablelog made it. Install that release.")
        [club_id] = [row["id"] for row in _rows(archive, tables.clubs)]
        if any(club.id == club_id for club in clubs.every(connection)):
            raise BadArchive("This installation already has that club.")
        _drop_if_unused(connection, tablelog.first_club)
        for table in _own_rows(club_id):
            insert_all(connection, table, _rows(archive, table))
        # The first club of an installation stays its first.
        connection.execute(update(tables.clubs).filter_by(id=club_id).values(created=now()))
        head = check_log(connection, None, club_id)
        while trees.extend(connection, club_id, 50_000) < head:
            continue
        desk = OpenBook(connection, Recorder("console", club_id, Role.ORGANISER))
        tablelog.notary.begin_epoch(desk, "move")
        install_key(tablelog, club_id, archive.read("key.pem"))
        return clubs.get(connection, club_id)


def _rows(archive: ZipFile, table: Table) -> Iterator[dict[str, Any]]:
    binary = [column.name for column in table.c if isinstance(column.type, LargeBinary)]
    with archive.open(f"{table.name}.jsonl") as lines:
        for row in map(msgspec.json.decode, lines):
            yield row | {name: decode(row[name]) for name in binary}


def _drop_if_unused(connection: Connection, club: Club) -> None:
    """A new installation makes an empty club, which must not stand before the one moved in."""
    others = [table for table in tables.metadata.tables.values() if "club_id" in table.c]
    if not any(
        connection.execute(select(t.c.club_id).filter_by(club_id=club.id).limit(1)).first()
        for t in others
    ):
        connection.execute(delete(tables.clubs).filter_by(id=club.id))
