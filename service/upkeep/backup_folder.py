"""The backups that Tablelog makes by itself, in the data folder."""

import re
import sqlite3
import tempfile
from collections.abc import Mapping
from contextlib import closing, suppress
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum
from pathlib import Path
from zipfile import BadZipFile, ZipFile

from sqlalchemy import URL

from events.commands import club_states, clubs, evidence
from events.stamps import as_datetime, now
from events.store.database import Database
from service.evidence.files import EvidenceFiles
from service.settings import Settings
from service.upkeep.archives import writing_archive
from worker.keys import read_key
from worker.scrubbing import UNFINISHED

DATABASE = "tablelog.sqlite3"
_NAMED_PLAYERS = "players.txt"
_STAMP = "%Y%m%d-%H%M%S-%f"
_MONTHS_KEPT = 12


class Occasion(StrEnum):
    DAILY = "daily"
    UPGRADE = "before-upgrade"
    RESTORE = "before-restore"
    ASKED = "on-request"


_KEPT = {Occasion.DAILY: 7, Occasion.UPGRADE: 3, Occasion.RESTORE: 5, Occasion.ASKED: 5}
_NAME = re.compile(rf"(?:tablelog-)?({'|'.join(Occasion)})-(\d{{8}}-\d{{6}}-\d{{6}})\.zip")


@dataclass(frozen=True, slots=True)
class Backup:
    file: Path
    occasion: Occasion
    made: datetime

    def may_name(self, player_id: str) -> bool:
        """One that does not list its players is from an earlier release."""
        with suppress(OSError, KeyError, BadZipFile), ZipFile(self.file) as archive:
            return player_id in archive.read(_NAMED_PLAYERS).decode().split()
        return True


def copy_database(source: str | Path, target: str | Path) -> None:
    """A plain copy of the file would miss what is still in the journal, and look sound."""
    with closing(sqlite3.connect(source, 30)) as old, closing(sqlite3.connect(target, 30)) as new:
        old.backup(new)


def write_backup(
    settings: Settings, file: Path, other_keys: Mapping[str, bytes] = {}, with_files: bool = True
) -> None:
    with (
        tempfile.TemporaryDirectory(prefix=UNFINISHED, dir=settings.data) as folder,
        writing_archive(file) as archive,
    ):
        copy_database(str(settings.database.database), copy := Path(folder, DATABASE))
        _leave_out_live_tables(copy)
        archive.write(copy, DATABASE)
        archive.writestr(_NAMED_PLAYERS, "\n".join(_not_erased(copy)))
        # The keys are read after the copy, so that every club that has signed in it has its own.
        keys = {f"keys/{key.name}": key.read_bytes() for key in settings.keys.glob("*.pem")}
        for name, pem in sorted((keys | dict(other_keys)).items()):
            with suppress(ValueError):  # A damaged key would make the whole backup unusable.
                read_key(pem)
                archive.writestr(name, pem)
        if with_files and settings.evidence.exists():
            for club_id, files in evidence_in(copy).items():
                EvidenceFiles(settings, club_id).pack(archive, files)


def _leave_out_live_tables(database: Path) -> None:
    """Their seeds would show the cards to come. A backup from before an upgrade may have none."""
    with closing(sqlite3.connect(database, isolation_level=None)) as copy:
        has_tables = copy.execute(
            "SELECT 1 FROM sqlite_master WHERE name = 'dealt_tables'"
        ).fetchall()
        if has_tables and copy.execute("DELETE FROM dealt_tables WHERE due IS NOT NULL").rowcount:
            copy.execute("VACUUM")  # A deleted row stays in the file until that is rewritten.


def evidence_in(database: Path) -> dict[str, set[str]]:
    """The videos and photos that each club of a SQLite file has."""
    url = URL.create("sqlite", database=str(database))
    with closing(Database(url)) as opened, opened.reading() as connection:
        books = {club.id: club_states.read(connection, club.id) for club in clubs.every(connection)}
    return {club_id: evidence.kept_files(book) for club_id, book in books.items()}


def _not_erased(database: Path) -> list[str]:
    named = "SELECT id FROM players WHERE name NOT GLOB 'Erased player [0-9]*'"
    with closing(sqlite3.connect(database)) as connection:
        return [id for (id,) in connection.execute(named)]


def listing(settings: Settings) -> list[Backup]:
    """The newest first. `tablelog restore` leaves its own in the data folder itself."""
    files = [*settings.backups.glob("*.zip"), *settings.data.glob("*.zip")]
    found = (
        Backup(file, Occasion(name[1]), datetime.strptime(f"{name[2]}Z", f"{_STAMP}%z"))
        for file in files
        if (name := _NAME.fullmatch(file.name))
    )
    return sorted(found, key=lambda backup: backup.made, reverse=True)


def place_for(settings: Settings, occasion: Occasion) -> Path:
    settings.backups.mkdir(mode=0o700, exist_ok=True)
    return settings.backups / f"{occasion}-{as_datetime(now()):{_STAMP}}.zip"


def make(settings: Settings, occasion: Occasion) -> Path:
    """Those that nobody asked for leave the videos out, or their copies would fill the disk."""
    file = place_for(settings, occasion)
    write_backup(settings, file, with_files=occasion is Occasion.ASKED)
    prune(settings)
    return file


def prune(settings: Settings) -> None:
    """It goes by count and not by age, so a laptop that was shut for a year loses nothing."""
    own = [backup for backup in listing(settings) if backup.file.parent == settings.backups]
    by_occasion = {kind: [one for one in own if one.occasion is kind] for kind in Occasion}
    firsts = {f"{one.made:%Y%m}": one for one in by_occasion[Occasion.DAILY]}
    kept = {one for kind, most in _KEPT.items() for one in by_occasion[kind][:most]}
    for backup in set(own) - kept - set(list(firsts.values())[:_MONTHS_KEPT]):
        with suppress(OSError):  # Windows cannot delete one that is being downloaded.
            backup.file.unlink()
