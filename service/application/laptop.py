"""Looking after the club's own laptop: who can reach it, and its backups.

A backup holds every club and its key. So only the first club's organisers may do these things, and
only under `tablelog start`.
"""

import logging
import shutil
import sqlite3
import tempfile
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.metadata import version
from pathlib import Path
from typing import IO

from events.club.roles import Role
from events.commands import club_states, clubs
from events.ledger.notes import NotProved
from events.messages import say
from events.refusals import Conflict, NotFound
from events.stamps import as_datetime, now
from migrations import NewerSchema
from service.application.use_case import use_case
from service.auth import tokens
from service.auth.access import Caller
from service.auth.tokens import TokenKind
from service.laptop.preferences import Preferences
from service.settings import Settings
from service.upkeep import backup_folder, backups
from service.upkeep.archives import BadArchive
from service.upkeep.backup_folder import Backup, Occasion
from worker.scrubbing import UNFINISHED

logger = logging.getLogger(__name__)

_SECONDS_BETWEEN_LOOKS = 600
_NOT_THEIRS = say("Whoever runs this server looks after its network and its backups.")


def looks_after_it(caller: Caller) -> bool:
    if not (caller.tablelog.settings.on_a_laptop and caller.may(Role.ORGANISER)):
        return False
    with caller.reading() as connection:
        first = clubs.first(connection)
    return first is not None and first.id == caller.club_id


def _settings(caller: Caller) -> Settings:
    if not looks_after_it(caller):
        raise Conflict(_NOT_THEIRS)
    return caller.tablelog.settings


def _with_backups(caller: Caller) -> Settings:
    if (settings := _settings(caller)).database_url:
        raise Conflict(_NOT_THEIRS)
    return settings


@use_case(Role.ORGANISER)
def let_phones_in(caller: Caller, wanted: bool, address: str | None = None) -> None:
    """`tablelog start` notices, and serves anew."""
    Preferences.change(_settings(caller).data, lets_phones_in=wanted, address=address)


@use_case(Role.ORGANISER)
def kept_backups(caller: Caller) -> list[Backup]:
    return backup_folder.listing(_with_backups(caller))


@use_case(Role.ORGANISER)
def backups_naming(caller: Caller, player_id: str) -> list[Backup]:
    """They hold every record that was merged with the player's, too."""
    with caller.reading() as connection:
        records = club_states.read(connection, caller.club_id).records_of(player_id)
    kept = backup_folder.listing(caller.tablelog.settings)
    return [backup for backup in kept if any(map(backup.may_name, records))]


@use_case(Role.ORGANISER)
def backup_called(caller: Caller, name: str) -> Path:
    for backup in kept_backups(caller):
        if backup.file.name == name:
            return backup.file
    raise NotFound(say("That backup is no longer there. Reload the page."))


@use_case(Role.ORGANISER)
def back_up(caller: Caller) -> Path:
    return backup_folder.make(_with_backups(caller), Occasion.ASKED)


@use_case(Role.ORGANISER)
def delete_backup(caller: Caller, name: str) -> None:
    backup_called(caller, name).unlink(missing_ok=True)


@use_case(Role.ORGANISER)
def restore(caller: Caller, backup: IO[bytes]) -> str:
    """Returns a new sign-in, because the backup may not know the caller's."""
    settings, tablelog = _with_backups(caller), caller.tablelog
    with tempfile.TemporaryDirectory(prefix=UNFINISHED, dir=settings.data) as folder:
        with (file := Path(folder, "backup.zip")).open("wb") as copy:
            shutil.copyfileobj(backup, copy)
        try:
            backups.restore(tablelog, file, backup_folder.place_for(settings, Occasion.RESTORE))
        except NewerSchema:
            raise Conflict(say("A later release made this backup. Install that release.")) from None
        except (BadArchive, NotProved):
            why = say("This is not a whole Tablelog backup, so nothing changed. Choose another.")
            raise Conflict(why) from None
    backup_folder.prune(settings)
    with tablelog.database.writing() as connection:
        club = clubs.first(connection) or tablelog.first_club
        tablelog.nudger.nudge(club.id)
        name = caller.holder.name
        return tokens.issue(connection, club.id, Role.ORGANISER, name, TokenKind.MEMBER)


def backup_to_fall_back_on(settings: Settings) -> Path | None:
    """The newest, if the database cannot be read."""
    if not settings.has_a_sqlite_file:
        return None
    newest = next(iter(backup_folder.listing(settings)), None)
    return newest.file if newest and not backups.is_sound(settings.sqlite_file) else None


def place_for_damaged_data(settings: Settings) -> Path:
    return settings.data / backup_folder.place_for(settings, Occasion.RESTORE).stem


def note_this_release(settings: Settings) -> None:
    """Another release gets a backup first, even one that leaves the schema alone."""
    earlier, release = Preferences.of(settings.data).release, version("tablelog")
    if earlier not in ("", release) and settings.has_a_sqlite_file:
        backup_folder.make(settings, Occasion.UPGRADE)
    Preferences.change(settings.data, release=release)


def back_up_if_due(settings: Settings) -> None:
    daily = (one for one in backup_folder.listing(settings) if one.occasion is Occasion.DAILY)
    today = as_datetime(now()).astimezone().date()
    if all(one.made.astimezone().date() != today for one in daily):
        backup_folder.make(settings, Occasion.DAILY)


@contextmanager
def backing_up_daily(settings: Settings) -> Iterator[None]:
    stopping = threading.Event()

    def keep_on() -> None:
        while not stopping.is_set():
            try:
                back_up_if_due(settings)
            except (OSError, sqlite3.Error):
                logger.exception("Today's backup failed, and will be tried again")
            stopping.wait(_SECONDS_BETWEEN_LOOKS)

    (thread := threading.Thread(target=keep_on, name="backups", daemon=True)).start()
    try:
        yield
    finally:
        stopping.set()
        thread.join()
