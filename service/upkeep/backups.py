"""Backing up and restoring a SQLite installation, while it runs."""

import sqlite3
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from zipfile import ZipFile, is_zipfile

from sqlalchemy import URL

from events.club.roles import console_of
from events.commands import clubs
from events.commands.club_writer import ClubTransaction
from events.commands.clubs import Club
from events.refusals import Conflict
from events.store.database import Database
from migrations import migrate
from projections.engine.runner import BOOKMARK, LEAGUES_BOOKMARK, STALE_BOOKMARK
from service.evidence.files import EvidenceFiles
from service.settings import Settings
from service.upkeep.archives import BadArchive, reading_archive
from service.upkeep.backup_folder import DATABASE, copy_database, evidence_in, write_backup
from service.upkeep.checking import check_log
from service.wiring import Tablelog
from worker.keys import read_key, write_privately
from worker.scrubbing import UNFINISHED


def back_up(tablelog: Tablelog, file: Path, with_files: bool = True) -> None:
    """The backup that it replaces may have the last copy of a lost key, so that is carried over."""
    keys = {}
    if (keyless := clubs_without_a_key(tablelog)) and is_zipfile(file):
        with ZipFile(file) as earlier:
            lost = {f"keys/{club.id}.pem" for club in keyless}.intersection(earlier.namelist())
            keys = {name: earlier.read(name) for name in lost}
    write_backup(tablelog.settings, file, keys, with_files)


def clubs_without_a_key(tablelog: Tablelog) -> dict[Club, Conflict]:
    keyless = {}
    with tablelog.database.reading() as connection:
        for club in clubs.every(connection):
            try:
                tablelog.notary.key(connection, club.id)
            except Conflict as why:
                keyless[club] = why
    return keyless


def restore(tablelog: Tablelog, file: Path, before: Path | None) -> None:
    """The copy is checked and given its new epochs first, and then replaces the data in one step.

    The data as it was is backed up to `before`.
    """
    with (
        tempfile.TemporaryDirectory(prefix=UNFINISHED, dir=tablelog.settings.data) as folder,
        reading_archive(file) as archive,
    ):
        copy = Path(archive.extract(DATABASE, folder))
        with closing(Database(URL.create("sqlite", database=str(copy)))) as database:
            with database.writing() as connection:
                migrate(connection)
                every = clubs.every(connection)
                for club in every:
                    check_log(connection, None, club.id)
            begin_epochs(tablelog, database)
        for club_id, files in evidence_in(copy).items():
            EvidenceFiles(tablelog.settings, club_id).unpack(archive, files)
        if before:
            back_up(tablelog, before, with_files=False)  # A restore deletes no video or photo.
        for club in every:
            if (name := f"keys/{club.id}.pem") in archive.namelist():
                install_key(tablelog, club.id, archive.read(name))
        copy_database(copy, str(tablelog.settings.database.database))


@contextmanager
def damage_set_aside(settings: Settings, folder: Path) -> Iterator[bool]:
    """Moves a database that cannot be read to `folder`, and back if the restore then fails."""
    files = [] if settings.database_url else list(settings.data.glob(f"{DATABASE}*"))
    if not files or is_sound(settings.data / DATABASE):
        yield False
        return
    folder.mkdir(mode=0o700)
    moved = [file.rename(folder / file.name) for file in files if file.exists()]
    try:
        yield True
    except BaseException:
        for file in settings.data.glob(f"{DATABASE}*"):
            file.unlink()
        for file in moved:
            file.rename(settings.data / file.name)
        folder.rmdir()
        raise


def is_sound(file: Path) -> bool:
    try:
        with closing(sqlite3.connect(file, 30)) as database:
            return bool(database.execute("PRAGMA quick_check(1)").fetchone() == ("ok",))
    except sqlite3.OperationalError:
        return True  # It is busy or out of reach, which is no damage.
    except sqlite3.DatabaseError:
        return False


def install_key(tablelog: Tablelog, club_id: str, pem: bytes) -> None:
    read_key(pem)
    if not club_id.isalnum():
        raise BadArchive("A club's id is not valid.")
    write_privately(tablelog.notary.keys.path(club_id), pem)


def begin_epochs(tablelog: Tablelog, database: Database) -> None:
    with database.writing() as connection:
        for club in clubs.every(connection):
            tablelog.notary.begin_epoch(ClubTransaction(connection, console_of(club.id)), "restore")
            # A worker that is at work on the old data must not commit to the new.
            for bookmark in (BOOKMARK, STALE_BOOKMARK, LEAGUES_BOOKMARK):
                bookmark.reset(connection, club.id)
