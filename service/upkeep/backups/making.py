"""Writing a backup, and making it whole for a download."""

import errno
import shutil
import sqlite3
import time
from collections.abc import Mapping
from contextlib import closing, suppress
from pathlib import Path
from zipfile import ZipFile, is_zipfile

import msgspec

from events.commands.club import clubs
from events.commands.club.clubs import Club
from events.refusals import Conflict
from service.evidence.files import EvidenceFiles
from service.settings import Settings
from service.upkeep.archives import reading_archive, writing_archive
from service.upkeep.backups import erased
from service.upkeep.backups import folder as backup_folder
from service.upkeep.backups.contents import CONTENTS, Contents
from service.upkeep.backups.copies import DAMAGED_ROWS, DATABASE, copy_database, is_sound, migrated
from service.upkeep.backups.folder import Backup, Occasion
from service.wiring import Tablelog
from worker.keys import read_key
from worker.scrubbing import UNFINISHED, workspace

_LEFT_FOR_THE_DATABASE = 64 * 2**20
_DOWNLOAD = f"{UNFINISHED}download-"
_SECONDS_TO_DOWNLOAD = 60 * 60


def make(settings: Settings, occasion: Occasion) -> Path:
    """Makes a backup. One that nobody asked for has no videos, which would fill the disk."""
    file = backup_folder.place_for(settings, occasion)
    write_backup(settings, file, with_files=occasion is Occasion.ASKED)
    backup_folder.prune(settings)
    return file


def _require_room(folder: Path, size: int) -> None:
    # A copy that filled the disk would stop the scoring.
    if shutil.disk_usage(folder).free < size + _LEFT_FOR_THE_DATABASE:
        raise OSError(errno.ENOSPC, "the disk is too full")


def _size_of(file: Path) -> int:
    with suppress(FileNotFoundError):  # An erasure may run meanwhile.
        return file.stat().st_size
    return 0


def back_up(tablelog: Tablelog, file: Path, with_files: bool = True) -> None:
    # The backup that it replaces may have the last copy of a lost key, so that is carried over.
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
                tablelog.signer.key(connection, club.id)
            except Conflict as why:
                keyless[club] = why
    return keyless


def write_backup(
    settings: Settings, file: Path, other_keys: Mapping[str, bytes] = {}, with_files: bool = True
) -> None:
    size = (database := Path(str(settings.database.database))).stat().st_size
    videos = settings.evidence.glob("*/*") if with_files else ()
    _require_room(settings.data, size)
    _require_room(file.parent, 2 * size + sum(map(_size_of, videos)))
    with workspace(settings.data) as folder, writing_archive(file) as archive:
        copy_database(database, copy := folder / DATABASE)
        if not is_sound(copy):  # Such copies would push the sound ones out.
            raise OSError(errno.EIO, "the database is damaged")
        _leave_out_live_tables(copy)
        contents = pack_database(settings, archive, copy)
        # The keys are read after the copy, so that every club that has signed in it has its own.
        keys = {f"keys/{key.name}": key.read_bytes() for key in settings.keys.glob("*.pem")}
        for name, pem in sorted((keys | dict(other_keys)).items()):
            with suppress(ValueError):  # A damaged key would make the whole backup unusable.
                read_key(pem)
                archive.writestr(name, pem)
        for club_id, files in contents.files.items() if contents and with_files else ():
            EvidenceFiles(settings, club_id).pack(archive, files)


def pack_database(settings: Settings, archive: ZipFile, copy: Path) -> Contents | None:
    # A log whose rows are damaged is backed up too, as it is before a restore.
    archive.write(copy, DATABASE, compresslevel=1)
    with suppress(*DAMAGED_ROWS), migrated(copy) as database, database.reading() as connection:
        (contents := Contents.of(connection)).promises.erased |= erased.read(settings)
        archive.writestr(CONTENTS, msgspec.json.encode(contents))
        return contents
    return None


def _leave_out_live_tables(database: Path) -> None:
    """Removes live tables, whose seeds are still secret. An old schema may have none."""
    with closing(sqlite3.connect(database, isolation_level=None)) as copy:
        has_tables = copy.execute(
            "SELECT 1 FROM sqlite_master WHERE name = 'dealt_tables'"
        ).fetchall()
        if has_tables and copy.execute("DELETE FROM dealt_tables WHERE due IS NOT NULL").rowcount:
            copy.execute("VACUUM")  # A deleted row stays in the file until that is rewritten.


def with_its_files(settings: Settings, backup: Backup) -> Path:
    """Gives the backup itself, or a copy that also holds the data folder's videos and photos."""
    named = contents.files if (contents := backup.contents) else {}
    if not any(named.values()):
        return backup.file
    folders = {id: EvidenceFiles(settings, id) for id in named}
    with reading_archive(backup.file, DATABASE) as archive:
        lacking = {id: folders[id].not_in(archive, files) for id, files in named.items()}
    sizes = [folders[id].path(file).stat().st_size for id in lacking for file in lacking[id]]
    if not sizes:
        return backup.file
    drop_downloads(settings, 0)
    _require_room(settings.data, backup.file.stat().st_size + sum(sizes))
    with workspace(settings.data) as folder:
        with ZipFile(shutil.copy(backup.file, folder), "a") as whole:
            for id, files in lacking.items():
                folders[id].pack(whole, files)
        # It must outlive this request, because the server sends it afterwards.
        (kept := settings.data / f"{_DOWNLOAD}{folder.name}").mkdir(mode=0o700)
        return (folder / backup.file.name).rename(kept / backup.file.name)


def drop_downloads(settings: Settings, seconds_old: float = _SECONDS_TO_DOWNLOAD) -> None:
    """Deletes old downloads. One that is still being sent is open, and so is sent to its end."""
    for folder in settings.data.glob(f"{_DOWNLOAD}*"):
        with suppress(OSError):
            if folder.stat().st_mtime <= time.time() - seconds_old:
                shutil.rmtree(folder)
