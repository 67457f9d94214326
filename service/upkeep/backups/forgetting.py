"""Carries an erasure to what lies beside the database: backups, and files that a restore left."""

from contextlib import suppress
from pathlib import Path

from filelock import FileLock
from sqlalchemy import Connection, delete

from events.club.events import ClubEvent
from events.club.roles import console_of
from events.commands import clubs, erasure, evidence, players
from events.commands.club_writer import ClubTransaction
from events.store.database import Database
from projections.engine.runner import BOOKMARK, PROJECTIONS
from service.evidence.files import EvidenceFiles
from service.settings import Settings
from service.upkeep.archives import BadArchive, reading_archive, writing_archive
from service.upkeep.backups import folder as backup_folder
from service.upkeep.backups.copies import DATABASE, unpacked
from service.upkeep.backups.losses import Replaced
from service.upkeep.backups.making import pack_database
from service.upkeep.backups.promises import erase_again
from worker.scrubbing import workspace


def drop_stray_files(settings: Settings, desk: ClubTransaction) -> None:
    """A restore leaves the later videos, so that it can be undone. The log no longer says who is
    in them, so each stays only if a backup does, and all of them are players who keep their names.
    """
    own = EvidenceFiles(settings, desk.club_id)
    if not (strays := own.every() - evidence.kept_files(desk.book)):
        return
    named = players.names(desk.connection, desk.club_id).keys()
    named_still = named - erasure.nameless(desk.connection, desk.club_id)
    shown: dict[str, set[str]] = {}
    for contents in filter(None, (backup.contents for backup in backup_folder.listing(settings))):
        for file, people in contents.files.get(desk.club_id, {}).items():
            shown.setdefault(file, set()).update(people)
    own.remove(file for file in strays if file not in shown or shown[file] - named_still)


def forget_the_erased(settings: Settings, database: Database) -> None:
    """Rewrites each of Tablelog's own backups that names an erased player."""
    with FileLock(settings.data / "backups.lock"), database.reading() as present:
        erased = {id for club in clubs.every(present) for id in erasure.nameless(present, club.id)}
        every = backup_folder.listing(settings)
        # After a restore, only a backup may know of a player who came and was erased.
        erased.update(*(contents.promises.erased for one in every if (contents := one.contents)))
        for backup in every:
            if (
                backup.is_tablelogs_own
                and (contents := backup.contents)
                and contents.named & erased
            ):
                with suppress(BadArchive, FileNotFoundError):  # It is damaged, or was just deleted.
                    _rewrite(settings, backup.file, erased, present)


class _Unrecorded(ClubTransaction):
    """A backup's log must stay as it was. The erasure is recorded if the backup is restored."""

    def record(self, event: ClubEvent) -> None:
        self.book.evolve(event)


def _rewrite(settings: Settings, file: Path, erased: set[str], present: Connection) -> None:
    with workspace(settings.data) as folder:
        with reading_archive(file, DATABASE) as old, unpacked(old, folder) as copy:
            keys = {name: old.read(name) for name in old if name.startswith("keys/")}
            with copy.writing() as connection:
                for club in clubs.every(connection):
                    replaced = Replaced.by(connection, present, club.id)
                    erase_again(_Unrecorded(connection, console_of(club.id)), erased, replaced)
                    BOOKMARK.reset(connection, club.id)
                for projection in PROJECTIONS:
                    connection.execute(delete(projection.table))
            with copy.reading() as connection:
                connection.exec_driver_sql("VACUUM")
        with writing_archive(file) as new:
            pack_database(new, folder / DATABASE)
            for name, pem in keys.items():
                new.writestr(name, pem)
