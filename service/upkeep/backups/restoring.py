"""Putting a backup in place of the data."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from glob import escape
from pathlib import Path

from sqlalchemy import Connection

from events.club.events import Epoch
from events.club.roles import console_of
from events.commands.club import clubs
from events.commands.matches import evidence
from events.store import matches
from events.store.database import Database
from events.store.repository import Repository
from events.store.transaction import ClubTransaction
from projections.engine.bookmarks import BOOKMARK, LEAGUES_BOOKMARK, STALE_BOOKMARK
from service.evidence.files import EvidenceFiles
from service.settings import Settings
from service.upkeep.archives import Archive, BadArchive, reading_archive
from service.upkeep.backups import erased
from service.upkeep.backups import folder as backup_folder
from service.upkeep.backups.carrying import carry_over, pause_webhooks
from service.upkeep.backups.contents import Contents, contents_of
from service.upkeep.backups.copies import DAMAGED_ROWS, DATABASE, copy_database, is_sound, unpacked
from service.upkeep.backups.losses import Losses, Replaced
from service.upkeep.backups.making import back_up
from service.upkeep.backups.promises import Promises
from service.upkeep.checking import check_log
from service.wiring import Tablelog
from worker.files import write_privately
from worker.keys import read_key
from worker.scrubbing import workspace
from worker.webhooks import courier

_UNSIGNED_AT_MOST = 1_000
"""How far a log that is gone may have grown past its last checkpoint."""


def losses(tablelog: Tablelog, file: Path) -> Losses | None:
    with (
        workspace(tablelog.settings.data) as folder,
        reading_archive(file, DATABASE) as archive,
        unpacked(archive, folder) as database,
        database.reading() as copy,
        tablelog.database.snapshot() as present,
        suppress(*DAMAGED_ROWS),
    ):
        return Losses.of(copy, present)
    return None


def restore(tablelog: Tablelog, file: Path, before: Path | None) -> bool:
    """Checks and prepares the copy, and then replaces the data with it in one step.

    The data as it was is backed up to `before`. Returns False if that could not tell, for some
    club, what has been revoked, erased or unpublished since.
    """
    settings = tablelog.settings
    with (
        workspace(settings.data) as folder,
        reading_archive(file, DATABASE) as archive,
        unpacked(archive, folder) as copy,
        copy.reading() as connection,
    ):
        for club in (every := clubs.every(connection)):
            check_log(connection, None, club.id)
        known = _known(settings, Contents.of(connection), contents_of(file))
        # With every writer held back, nothing is accepted that neither copy would hold.
        with tablelog.database.turn(), tablelog.database.reading() as present:
            is_carried_over = _begin_epochs(tablelog, copy, present, known)
            _unpack_files(settings, archive, connection)
            if before:
                back_up(tablelog, before, with_files=False)  # A restore deletes no video or photo.
            for club in every:
                if (name := f"keys/{club.id}.pem") in archive:
                    install_key(tablelog, club.id, archive.read(name))
            copy_database(folder / DATABASE, str(settings.database.database))
    return is_carried_over


def record_a_restore(tablelog: Tablelog) -> None:
    """Begins an epoch in a database that was put back by other means."""
    with tablelog.database.reading() as connection:
        known = _known(tablelog.settings, Contents.of(connection))
    _begin_epochs(tablelog, tablelog.database, None, known)


def _known(settings: Settings, *restored: Contents | None) -> list[Contents]:
    """Lists the backups, oldest first. They remember what damage or an earlier restore has lost."""
    every = [*restored, *(one.contents for one in reversed(backup_folder.listing(settings)))]
    return sorted(filter(None, every), key=lambda contents: contents.latest)


def _begin_epochs(
    tablelog: Tablelog, database: Database, present: Connection | None, known: list[Contents]
) -> bool:
    is_carried_over, promises = True, Promises(erased.read(tablelog.settings))
    for contents in known:
        promises.update(contents.promises)
    with database.writing() as connection:
        for club in clubs.every(connection):
            replaced = None
            with suppress(*DAMAGED_ROWS):
                if found := present and Replaced.by(connection, present, club.id):
                    promises.update(Promises.of(found.repo))
                    replaced = found
            transaction = ClubTransaction(connection, console_of(club.id))
            if replaced:
                _go_on_from(replaced, tablelog, transaction)
            else:
                _go_on_alone(
                    [one for one in known if club.id in one.epochs][-1], tablelog, transaction
                )
            promises.keep(transaction, replaced)
            # A worker that is at work on the old data must not commit to the new.
            for bookmark in (BOOKMARK, STALE_BOOKMARK, LEAGUES_BOOKMARK):
                bookmark.reset(connection, club.id)
            is_carried_over &= club.demo or replaced is not None
    erased.add(tablelog.settings, promises.erased)
    return is_carried_over


def _go_on_from(replaced: Replaced, tablelog: Tablelog, transaction: ClubTransaction) -> None:
    copy, is_an_ancestor = transaction.connection, replaced.kept == transaction.head()
    undone = _undone(transaction, replaced.repo.club.epochs)
    earlier = (id for epoch in undone for id in epoch.shortened or ())
    streams = replaced.later_streams() | {id for id in earlier if replaced.has_as_much(copy, id)}
    shortened = tuple(sorted(id for id in streams if matches.find(copy, id)))
    kept, reached = _unsettled(replaced.kept, replaced.head, undone)
    tablelog.signer.begin_epoch(transaction, "restore", kept, reached, shortened)
    carry_over(transaction, replaced, is_an_ancestor)
    courier.tell_of_a_restore(copy, transaction.club_id, replaced.kept)


def _go_on_alone(latest: Contents, tablelog: Tablelog, transaction: ClubTransaction) -> None:
    # The `latest` backup and the last checkpoint are all that is left of the replaced log.
    head = transaction.head()
    signed = tablelog.signer.keys.last_signed(transaction.club_id)
    longest = max(head, signed.size if signed else 0, latest.heads.get(transaction.club_id, 0))
    undone = _undone(transaction, latest.epochs[transaction.club_id])
    kept, reached = _unsettled(head, longest + _UNSIGNED_AT_MOST, undone)
    tablelog.signer.begin_epoch(transaction, "restore", kept, reached)
    pause_webhooks(transaction)
    courier.tell_of_a_restore(transaction.connection, transaction.club_id, kept)


def _undone(transaction: ClubTransaction, epochs: Iterable[Epoch]) -> list[Epoch]:
    return [epoch for epoch in epochs if epoch not in transaction.club.epochs]


def _unsettled(kept: int, reached: int, undone: Iterable[Epoch]) -> tuple[int, int]:
    """Gives the positions that a follower may know otherwise, also from restores now undone."""
    for epoch in undone:
        if epoch.kept is not None:
            kept, reached = min(kept, epoch.kept), max(reached, epoch.reached)
    return kept, reached


def _unpack_files(settings: Settings, archive: Archive, restored: Connection) -> None:
    for club in clubs.every(restored):
        files = evidence.kept_files(Repository(restored, club.id).club)
        EvidenceFiles(settings, club.id).unpack(archive, files)


def install_key(tablelog: Tablelog, club_id: str, pem: bytes) -> None:
    read_key(pem)
    if not club_id.isalnum():
        raise BadArchive("A club's id is not valid.")
    write_privately(tablelog.signer.keys.path(club_id), pem)


def is_damaged(settings: Settings) -> bool:
    # SQLite would take an empty file for a new database.
    file = settings.sqlite_file
    return settings.has_a_sqlite_file and not (file.stat().st_size and is_sound(file))


@contextmanager
def damage_set_aside(settings: Settings, folder: Path) -> Iterator[bool]:
    """Moves a database that cannot be read to `folder`, and back if the restore then fails."""
    if not is_damaged(settings):
        yield False
        return
    folder.mkdir(mode=0o700)
    home, with_its_journal = settings.sqlite_file.parent, f"{escape(settings.sqlite_file.name)}*"
    files = list(home.glob(with_its_journal))
    moved = [file.rename(folder / file.name) for file in files if file.exists()]
    try:
        yield True
    except BaseException:
        for file in home.glob(with_its_journal):
            file.unlink()
        for file in moved:
            file.rename(home / file.name)
        folder.rmdir()
        raise
