"""The backups of a club's own laptop.

A backup holds every club and its key. So only whoever looks after the laptop may use them.
"""

import errno
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from events.club.roles import Role
from events.commands.club import clubs
from events.ledger.notes import NotProved
from events.messages import Message, say
from events.refusals import Conflict, NotFound
from migrations import NewerSchema
from service.application.installation import laptop
from service.application.use_case import use_case
from service.auth import tokens
from service.auth.access import Caller
from service.auth.tokens import TokenKind
from service.evidence.files import MissingFile, missing_files
from service.settings import Settings
from service.upkeep.archives import BadArchive
from service.upkeep.backups import erased, folder, making, restoring, schedule
from service.upkeep.backups.folder import Backup, Occasion
from service.upkeep.backups.forgetting import records_of
from service.upkeep.backups.losses import Losses
from worker.scrubbing import workspace


def _settings(caller: Caller) -> Settings:
    if not laptop.looks_after_it(caller) or not caller.tablelog.settings.is_sqlite:
        raise Conflict("Whoever runs this server looks after its backups.")
    return caller.tablelog.settings


@contextmanager
def _explaining_errors() -> Iterator[None]:
    try:
        yield
    except NewerSchema:
        raise Conflict("A later release made this backup. Install that release.") from None
    except (BadArchive, NotProved):
        raise Conflict(
            "This is not a whole Tablelog backup, so nothing changed. Choose another."
        ) from None
    except OSError as error:
        if error.errno == errno.EIO:
            raise Conflict(
                "The database is damaged. Start Tablelog again, and it offers a backup."
            ) from None
        raise Conflict(
            "A copy could not be written ({cause}), so nothing changed. Make room on the disk.",
            cause=error.strerror,
        ) from None


@use_case(Role.ORGANISER)
def kept(caller: Caller) -> list[Backup]:
    return folder.listing(_settings(caller))


@use_case(Role.ORGANISER)
def are_failing(caller: Caller) -> bool:
    return caller.tablelog.backup_failed.is_set()


@use_case(Role.ORGANISER)
def files_missing(caller: Caller) -> list[MissingFile]:
    with caller.reading() as repo:
        return missing_files(repo, caller.tablelog.settings)


@use_case(Role.ORGANISER)
def naming(caller: Caller, player_id: str) -> list[Backup]:
    """Lists the backups that an erasure does not rewrite, and that hold the player's records."""
    settings = caller.tablelog.settings
    with caller.reading() as repo:
        records = records_of(settings, repo, player_id)
    if player_id in (ids := erased.read(settings)):  # The name is gone that told whose each id is.
        records = ids
    return [
        backup
        for backup in folder.listing(settings)
        if not (contents := backup.contents)
        or (contents.named.keys() & records and not backup.is_tablelogs_own)
    ]


@use_case(Role.ORGANISER)
def called(caller: Caller, name: str) -> Backup:
    for backup in kept(caller):
        if backup.file.name == name:
            return backup
    raise NotFound("That backup is no longer there. Reload the page.")


@use_case(Role.ORGANISER)
def back_up(caller: Caller) -> Path:
    with _explaining_errors():
        return making.make(_settings(caller), Occasion.ASKED)


@use_case(Role.ORGANISER)
def of_this_moment(caller: Caller) -> str:
    """Gives the name of a backup that lacks nothing."""
    with _explaining_errors():
        file = schedule.up_to_date(_settings(caller), caller.tablelog.database, Occasion.PLAY)
    if not file:
        raise Conflict("Nothing has been recorded yet, so there is nothing to keep.")
    return file.name


@use_case(Role.ORGANISER)
def download(caller: Caller, name: str) -> Path:
    with _explaining_errors():
        return making.with_its_files(_settings(caller), called(caller, name))


@use_case(Role.ORGANISER)
def delete(caller: Caller, name: str) -> None:
    called(caller, name).file.unlink(missing_ok=True)


@use_case(Role.ORGANISER)
def take_in(caller: Caller, backup: IO[bytes]) -> str:
    """Checks and keeps an uploaded backup, and returns its name in the list."""
    settings = _settings(caller)
    with _explaining_errors(), workspace(settings.data) as place:
        with (file := place / "backup.zip").open("wb") as copy:
            shutil.copyfileobj(backup, copy)
        restoring.losses(caller.tablelog, file)  # It raises unless the file is a backup.
        file.chmod(0o600)
        name = file.rename(folder.place_for(settings, Occasion.UPLOADED)).name
    folder.prune(settings)
    return name


@use_case(Role.ORGANISER)
def losses(caller: Caller, name: str) -> Losses | None:
    with _explaining_errors():
        return restoring.losses(caller.tablelog, called(caller, name).file)


@use_case(Role.ORGANISER)
def restore(caller: Caller, name: str) -> tuple[bool, str | None]:
    """Restores. Says whether later decisions were carried over, with a new sign-in if need be."""
    settings, tablelog = _settings(caller), caller.tablelog
    with _explaining_errors():
        before = folder.place_for(settings, Occasion.RESTORE)
        is_carried_over = restoring.restore(tablelog, called(caller, name).file, before)
    folder.prune(settings)
    with tablelog.database.writing() as connection:
        club = clubs.first(connection) or tablelog.first_club
        tablelog.nudger.nudge(club.id)
        if tokens.live_among(connection, [caller.holder.id]):
            return is_carried_over, None
        own = tokens.issue(
            connection, club.id, Role.ORGANISER, caller.holder.name, TokenKind.BROWSER
        )
    return is_carried_over, own


def described(backup: Backup) -> list[Message]:
    """Says what a backup holds, such as "round 2 begun" and "31 matches"."""
    if not (contents := backup.contents):
        return [say("It cannot be read")]
    count = contents.matches
    matches = say("1 match") if count == 1 else say("{count} matches", count=count)
    if not (round := contents.round):
        return [matches]
    if round.is_sealed:
        return [say("{name}: sealed", name=round.tournament), matches]
    return [
        say("{name}: the final begun", name=round.tournament)
        if round.is_final
        else say("{name}: round {number} begun", name=round.tournament, number=round.number),
        say("{results} of {tables} results in", results=round.results, tables=round.tables),
        matches,
    ]
