"""Moves a club between installations, on either kind of database, with their proofs intact."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import msgspec
from sqlalchemy import LargeBinary, Table, update

from events.commands.club import clubs
from events.commands.club.clubs import Club
from events.commands.matches import evidence
from events.ledger.notes import decode
from events.messages import Json
from events.stamps import now
from events.store import schema
from events.store.repository import Repository
from service.evidence.files import EvidenceFiles
from service.upkeep.archives import Archive, BadArchive, reading_archive, writing_archive
from service.upkeep.backups.restoring import install_key
from service.upkeep.club_rows import drop_if_unused, own_rows, stored, take_in
from service.wiring import Tablelog
from worker.scrubbing import workspace
from worker.webhooks.schema import deliveries, webhooks

FORMAT = b"tablelog-club/1\n"
_ADDED_LATER = (webhooks, deliveries, schema.signal_marks)
_COLUMNS_ADDED_LATER: dict[Table, Json] = {
    webhooks: {"paused": None},
    schema.catalogue: {"removed": False},
    schema.matches: {"bots": False, "rematch_of": None, "night_table": None, "day": None},
}


def export_club(tablelog: Tablelog, club_id: str, file: Path) -> None:
    tablelog.signer.sign(club_id)
    with (
        workspace(tablelog.settings.data),
        tablelog.database.snapshot() as connection,
        writing_archive(file) as archive,
    ):
        archive.writestr("format", FORMAT)
        archive.write(tablelog.signer.keys.path(club_id), "key.pem")
        for table, own in own_rows(club_id).items():
            with archive.open(f"{table.name}.jsonl", "w", force_zip64=True) as output:
                rows = stored(connection, table, own)
                output.writelines(msgspec.json.encode(row) + b"\n" for row in rows)
        files = evidence.kept_files(Repository(connection, club_id).club)
        EvidenceFiles(tablelog.settings, club_id).pack(archive, files)


def import_club(tablelog: Tablelog, file: Path) -> Club:
    with reading_archive(file, "format") as archive, tablelog.database.writing() as connection:
        if archive.read("format") != FORMAT:
            raise BadArchive("A later release of Tablelog made it. Install that release.")
        [club_id] = [row["id"] for row in _rows(archive, schema.clubs)]
        drop_if_unused(connection, tablelog.first_club)
        take_in(tablelog, connection, club_id, lambda table, _: _rows(archive, table))
        # The first club of an installation stays its first.
        connection.execute(update(schema.clubs).filter_by(id=club_id).values(created=now()))
        files = evidence.kept_files(Repository(connection, club_id).club)
        EvidenceFiles(tablelog.settings, club_id).unpack(archive, files)
        install_key(tablelog, club_id, archive.read("key.pem"))
        return clubs.get(connection, club_id)


def _rows(archive: Archive, table: Table) -> Iterator[dict[str, Any]]:
    if table in _ADDED_LATER and f"{table.name}.jsonl" not in archive:
        return
    binary = [column.name for column in table.c if isinstance(column.type, LargeBinary)]
    added_later = _COLUMNS_ADDED_LATER.get(table, {})
    with archive.open(f"{table.name}.jsonl") as lines:
        for row in map(msgspec.json.decode, lines):
            yield added_later | row | {name: decode(row[name]) for name in binary}
