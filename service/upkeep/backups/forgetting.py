"""Carries an erasure to what lies beside the database: backups, and files that a restore left."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import chain
from pathlib import Path

from filelock import FileLock
from sqlalchemy import Connection, delete

from events.club.events import ClubEvent
from events.club.roles import console_of
from events.commands.club import clubs
from events.commands.matches import evidence
from events.commands.players import players
from events.match.values import fold
from events.store.database import Database
from events.store.repository import Repository
from events.store.transaction import ClubTransaction
from projections.engine.bookmarks import BOOKMARK
from projections.engine.runner import PROJECTIONS
from service.evidence.files import EvidenceFiles
from service.settings import Settings
from service.upkeep.archives import BadArchive, reading_archive, writing_archive
from service.upkeep.backups import erased
from service.upkeep.backups import folder as backup_folder
from service.upkeep.backups.contents import Contents
from service.upkeep.backups.copies import DATABASE, unpacked
from service.upkeep.backups.losses import Replaced
from service.upkeep.backups.making import pack_database
from service.upkeep.backups.promises import erase_again, erased_in
from worker.scrubbing import workspace


def records_of(settings: Settings, repo: Repository, player_id: str) -> set[str]:
    """Finds the player's records, here and in backups.

    One who is entered again after a restore gets a new id, so a namesake whom only a backup has
    is taken to be them.
    """
    known = players.names(repo)
    records = repo.club.records_of(player_id) & known.keys()
    aliases = chain.from_iterable(players.aliases_of(repo.connection, records).values())
    names = set(map(fold, [*(known[id] for id in records), *aliases]))
    here = {
        id
        for club in clubs.every(repo.connection)
        for id in players.names(Repository(repo.connection, club.id))
    }
    earlier = (one.named.items() for one in _every_contents(settings) if repo.club_id in one.files)
    return records | {id for id, name in chain(*earlier) if name in names and id not in here}


def drop_stray_files(settings: Settings, transaction: ClubTransaction, records: set[str]) -> None:
    """Deletes the later videos that a restore left, unless a backup says that they show others."""
    own = EvidenceFiles(settings, transaction.club_id)
    if not (strays := own.every() - evidence.kept_files(transaction.club)):
        return
    shown: dict[str, set[str]] = {}
    for contents in _every_contents(settings):
        for file, people in contents.files.get(transaction.club_id, {}).items():
            shown.setdefault(file, set()).update(people)
    own.remove(file for file in strays if file not in shown or shown[file] & records)


def _every_contents(settings: Settings) -> Iterator[Contents]:
    return filter(None, (backup.contents for backup in backup_folder.listing(settings)))


def forget_the_erased(settings: Settings, database: Database) -> None:
    """Rewrites each of Tablelog's own backups that names an erased player."""
    with FileLock(settings.data / "backups.lock"), database.reading() as present:
        for club in clubs.every(present):  # The list lacks those of an earlier release.
            erased.add(settings, erased_in(Repository(present, club.id)))
        ids = erased.read(settings)
        for backup in backup_folder.listing(settings) if ids else ():
            if backup.is_tablelogs_own and (held := backup.contents) and ids & held.named.keys():
                with suppress(BadArchive, FileNotFoundError):  # It is damaged, or was just deleted.
                    _rewrite(settings, backup.file, ids, present)


class _Unrecorded(ClubTransaction):
    """Records nothing, because a backup's log must stay as it was until it is restored."""

    def record(self, event: ClubEvent) -> None:
        self.club.evolve(event)


def _rewrite(settings: Settings, file: Path, ids: set[str], present: Connection) -> None:
    with workspace(settings.data) as folder:
        with reading_archive(file, DATABASE) as old, unpacked(old, folder) as copy:
            keys = {name: old.read(name) for name in old if name.startswith("keys/")}
            with copy.writing() as connection:
                for club in clubs.every(connection):
                    replaced = Replaced.by(connection, present, club.id)
                    erase_again(_Unrecorded(connection, console_of(club.id)), ids, replaced)
                    BOOKMARK.reset(connection, club.id)
                for projection in PROJECTIONS:
                    connection.execute(delete(projection.table))
            with copy.reading() as connection:
                connection.exec_driver_sql("VACUUM")
        with writing_archive(file) as new:
            pack_database(settings, new, folder / DATABASE)
            for name, pem in keys.items():
                new.writestr(name, pem)
