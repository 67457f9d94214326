"""Putting a backup in place of the data."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from sqlalchemy import Connection

from events.club.events import Epoch
from events.club.roles import console_of
from events.commands import club_states, clubs, evidence, matches
from events.commands.club_writer import ClubTransaction
from events.store import log
from events.store.database import Database
from projections.engine.runner import BOOKMARK, LEAGUES_BOOKMARK, STALE_BOOKMARK
from service.evidence.files import EvidenceFiles
from service.settings import Settings
from service.upkeep.archives import Archive, BadArchive, reading_archive
from service.upkeep.backups import folder as backup_folder
from service.upkeep.backups.carrying import carry_over, pause_webhooks
from service.upkeep.backups.contents import Contents
from service.upkeep.backups.copies import DAMAGED_ROWS, DATABASE, copy_database, is_sound, unpacked
from service.upkeep.backups.losses import Losses, Replaced
from service.upkeep.backups.making import back_up
from service.upkeep.backups.promises import Promises
from service.upkeep.checking import check_log
from service.wiring import Tablelog
from worker.keys import read_key, write_privately
from worker.scrubbing import workspace
from worker.webhooks import courier

_UNSIGNED_AT_MOST = 1_000
"""How far a log that is gone may have grown past its last checkpoint."""


def losses(tablelog: Tablelog, file: Path) -> Losses | None:
    """None if the present data is too damaged to tell."""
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
    """The copy is checked and made ready first, and then replaces the data in one step.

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
        promises = _promises_in_backups(settings, connection)
        # With every writer held back, nothing is accepted that neither copy would hold.
        with tablelog.database.turn(), tablelog.database.reading() as present:
            is_carried_over = _begin_epochs(tablelog, copy, present, promises)
            _unpack_files(settings, archive, connection)
            if before:
                back_up(tablelog, before, with_files=False)  # A restore deletes no video or photo.
            for club in every:
                if (name := f"keys/{club.id}.pem") in archive:
                    install_key(tablelog, club.id, archive.read(name))
            copy_database(folder / DATABASE, str(settings.database.database))
    return is_carried_over


def record_a_restore(tablelog: Tablelog) -> None:
    """For a database that was put back by other means, which left nothing to carry over from."""
    with tablelog.database.reading() as connection:
        promises = _promises_in_backups(tablelog.settings, connection)
    _begin_epochs(tablelog, tablelog.database, None, promises)


def _promises_in_backups(settings: Settings, restored: Connection) -> Promises:
    """They remember a decision that the present data has lost, by damage or an earlier restore."""
    known = [Contents.of(restored), *(one.contents for one in backup_folder.listing(settings))]
    promises = Promises()
    for contents in sorted(filter(None, known), key=lambda contents: contents.latest):
        promises.update(contents.promises)
    return promises


def _begin_epochs(
    tablelog: Tablelog, database: Database, present: Connection | None, promises: Promises
) -> bool:
    is_carried_over = True
    with database.writing() as connection:
        for club in clubs.every(connection):
            replaced = None
            with suppress(*DAMAGED_ROWS):
                if found := present and Replaced.by(connection, present, club.id):
                    promises.update(Promises.of(found.connection, club.id))
                    replaced = found
            desk = ClubTransaction(connection, console_of(club.id))
            _begin_epoch(tablelog, desk, replaced)
            promises.keep(desk, replaced)
            is_carried_over &= club.demo or replaced is not None
    return is_carried_over


def _begin_epoch(tablelog: Tablelog, desk: ClubTransaction, replaced: Replaced | None) -> None:
    head = log.head(desk.connection, desk.club_id)
    if replaced:
        tablelog.notary.begin_epoch(desk, "restore", **_unsettled(desk.connection, replaced))
        carry_over(desk, replaced, replaced.kept == head)
    else:
        signed = tablelog.notary.keys.last_signed(desk.club_id)
        reached = max(head, signed.size if signed else 0) + _UNSIGNED_AT_MOST
        tablelog.notary.begin_epoch(desk, "restore", kept=head, reached=reached)
        pause_webhooks(desk)
    courier.tell_of_a_restore(desk.connection, desk.club_id, replaced.kept if replaced else head)
    # A worker that is at work on the old data must not commit to the new.
    for bookmark in (BOOKMARK, STALE_BOOKMARK, LEAGUES_BOOKMARK):
        bookmark.reset(desk.connection, desk.club_id)


def _unsettled(copy: Connection, replaced: Replaced) -> dict[str, object]:
    """What people may know otherwise, also from earlier restores that this one takes back."""
    kept, reached, streams = replaced.kept, replaced.head, replaced.later_streams()
    for leaf in club_states.recorded_between(replaced.connection, replaced.club_id, kept, reached):
        if isinstance(epoch := leaf.event, Epoch) and epoch.kept is not None:
            kept, reached = min(kept, epoch.kept), max(reached, epoch.reached)
            streams.update(id for id in epoch.shortened or () if replaced.has_as_much(copy, id))
    shortened = (id for id in streams if matches.find(copy, id))
    return {"kept": kept, "reached": reached, "shortened": tuple(sorted(shortened))}


def _unpack_files(settings: Settings, archive: Archive, restored: Connection) -> None:
    for club in clubs.every(restored):
        files = evidence.kept_files(club_states.read(restored, club.id))
        EvidenceFiles(settings, club.id).unpack(archive, files)


def install_key(tablelog: Tablelog, club_id: str, pem: bytes) -> None:
    read_key(pem)
    if not club_id.isalnum():
        raise BadArchive("A club's id is not valid.")
    write_privately(tablelog.notary.keys.path(club_id), pem)


def is_damaged(settings: Settings) -> bool:
    return settings.has_a_sqlite_file and not is_sound(settings.sqlite_file)


@contextmanager
def damage_set_aside(settings: Settings, folder: Path) -> Iterator[bool]:
    """Moves a database that cannot be read to `folder`, and back if the restore then fails."""
    if not is_damaged(settings):
        yield False
        return
    folder.mkdir(mode=0o700)
    files = list(settings.data.glob(f"{DATABASE}*"))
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
