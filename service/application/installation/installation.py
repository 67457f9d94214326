"""Opening an installation, and looking after all of its clubs.

These take no caller. Whoever can run a command on the data could change the data anyway.
"""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, closing, contextmanager, nullcontext
from pathlib import Path

from sqlalchemy.exc import ArgumentError, DBAPIError

from events.club.roles import console_of
from events.commands.club import clubs
from events.commands.club.clubs import Club
from events.commands.matches import evidence
from events.ledger.notes import NotProved
from events.refusals import Conflict
from events.store import log
from events.store.database import Database
from events.store.repository import Repository
from migrations import NewerSchema, is_outdated
from projections.engine.failures import failures_of
from service.evidence.files import EvidenceFiles, MissingFile, missing_files
from service.settings import BadSetting, Settings
from service.upkeep import moving, reindexing
from service.upkeep.archives import BadArchive
from service.upkeep.backups import folder, making, restoring, schedule
from service.upkeep.backups.folder import Backup, Occasion
from service.upkeep.backups.forgetting import forget_the_erased
from service.upkeep.backups.losses import Losses
from service.upkeep.checking import check_log
from service.upkeep.checking_projections import check_projections
from service.upkeep.to_postgresql import move_from_sqlite
from service.wiring import Tablelog, wire

__all__ = ["Backup", "BadArchive", "Club"]

Progress = Callable[[int, int], None]

_OR_RESTORE = (
    "--data. If it is damaged, `tablelog backups` lists what `tablelog restore` can put back"
)


class CannotOpen(Exception):
    """The data cannot be used. The text names the cause and the fix."""


@contextmanager
def opened(settings: Settings) -> Iterator[Tablelog]:
    with ExitStack() as stack:
        try:
            _back_up_before_an_upgrade(settings)
            tablelog = stack.enter_context(wire(settings))
        except (ArgumentError, ValueError):
            faults = (str(BadSetting(name)) for name in ("database_url", "broker_url"))
            raise CannotOpen(" ".join(faults)) from None
        except NewerSchema:
            raise CannotOpen(
                "A later release of Tablelog has upgraded this database. Install that release."
            ) from None
        except OSError as error:
            raise CannotOpen(
                f"The folder {settings.data} cannot be used ({error.strerror}). "
                "Choose another with --data."
            ) from None
        except DBAPIError as error:
            fix = _OR_RESTORE if settings.is_sqlite else "TABLELOG_DATABASE_URL, and that it runs"
            raise CannotOpen(
                f"The database {settings.database.set(query={})} cannot be opened "
                f"({str(error.orig).splitlines()[0]}). Check {fix}."
            ) from None
        yield tablelog


def _back_up_before_an_upgrade(settings: Settings) -> None:
    if settings.has_a_sqlite_file:
        with closing(Database(settings.database)) as database, database.reading() as connection:
            if is_outdated(connection):
                making.make(settings, Occasion.UPGRADE)


def every_club(tablelog: Tablelog) -> dict[Club, int]:
    """Gives each club with how many events it has."""
    with tablelog.database.reading() as connection:
        return {club: log.head(connection, club.id) for club in clubs.every(connection)}


def create_club(tablelog: Tablelog, name: str) -> Club:
    with tablelog.database.writing() as connection:
        if any(club.name == name for club in clubs.every(connection)):
            raise Conflict("A club has that name already. Choose another.")
        return clubs.create(connection, str(name))


def project(tablelog: Tablelog, progress: Progress = lambda done, total: None) -> None:
    """Brings the first club's projections up to date, for a command that may have no worker."""
    tablelog.runner.catch_up(tablelog.first_club.id, progress)


def rebuild(tablelog: Tablelog, club_id: str, progress: Progress) -> list[str]:
    """Rebuilds a club's indexes, tree and projections, and returns the ids that failed."""
    reindexing.reindex(tablelog.database, club_id)
    reindexing.regrow_the_tree(tablelog.database, club_id)
    tablelog.runner.rebuild(club_id, progress)
    with tablelog.database.reading() as connection:
        return list(failures_of(connection, club_id))


def check_club(tablelog: Tablelog, club_id: str, progress: Progress) -> tuple[int, bool]:
    """Counts the intact events, and says whether some are still to be projected. A fault raises."""
    with tablelog.database.snapshot() as connection:
        count = check_log(connection, tablelog.signer.keys, club_id, progress)
        files = evidence.kept_files(Repository(connection, club_id).club)
        for path in EvidenceFiles(tablelog.settings, club_id).changed(files):
            raise NotProved(f"The file {path} was altered. Attach the true one again.")
        return count, bool(check_projections(Repository(connection, club_id)))


def files_missing(tablelog: Tablelog, club_id: str) -> list[MissingFile]:
    with tablelog.database.reading() as connection:
        return missing_files(Repository(connection, club_id), tablelog.settings)


def backing_up(tablelog: Tablelog) -> AbstractContextManager[None]:
    """Backs SQLite up for as long as a server runs. Whoever runs PostgreSQL backs that up."""
    if not tablelog.settings.is_sqlite:
        return nullcontext()
    return schedule.Schedule(tablelog.settings, tablelog.database, tablelog.backup_failed).running()


def back_up_at_a_stop(settings: Settings) -> None:
    if settings.is_sqlite:
        with closing(Database(settings.database)) as database:
            schedule.up_to_date(settings, database, Occasion.STOP)
            forget_the_erased(settings, database)
        making.drop_downloads(settings, 0)


def backups_in(settings: Settings) -> list[Backup]:
    return folder.listing(settings)


def backup_to_fall_back_on(settings: Settings) -> Backup | None:
    """Finds a backup if the database cannot be read, or is gone."""
    is_lost = settings.lacks_its_sqlite_file or restoring.is_damaged(settings)
    return folder.to_fall_back_on(settings) if is_lost else None


def place_for_replaced_data(settings: Settings) -> Path:
    settings.data.mkdir(mode=0o700, parents=True, exist_ok=True)
    return settings.data / folder.place_for(settings, Occasion.RESTORE).stem


def back_up(tablelog: Tablelog, file: Path) -> None:
    _require_sqlite(tablelog)
    making.back_up(tablelog, file)


def without_a_key(tablelog: Tablelog) -> dict[Club, Conflict]:
    return making.clubs_without_a_key(tablelog)


def replace_lost_key(tablelog: Tablelog) -> str:
    """Gives the first club a new key, and returns its fingerprint."""
    with tablelog.deciding(console_of(tablelog.first_club.id)) as transaction:
        tablelog.signer.begin_with_a_new_key(transaction)
        return tablelog.signer.signer(transaction).verifier.fingerprint


def erasure_is_unfinished(tablelog: Tablelog) -> bool:
    return bool(tablelog.tasks.scrubber.due())


def finish_erasure(tablelog: Tablelog) -> bool:
    # A server does this by itself.
    forget_the_erased(tablelog.settings, tablelog.database)
    return tablelog.tasks.scrubber.finish()


def losses_by(settings: Settings, file: Path) -> Losses | None:
    """Says what a restore would lose, or None if the present data is too damaged to tell."""
    if restoring.is_damaged(settings):
        return None
    with opened(settings) as tablelog:
        _require_sqlite(tablelog)
        return restoring.losses(tablelog, file)


def restore_from(settings: Settings, file: Path, aside: Path) -> bool:
    """Restores, and says whether the decisions made after the backup could be carried over.

    What was there goes to the folder `aside` if it is damaged, or else to a ZIP of that name.
    """
    with restoring.damage_set_aside(settings, aside) as damaged, opened(settings) as tablelog:
        _require_sqlite(tablelog)
        return restoring.restore(tablelog, file, None if damaged else aside.with_suffix(".zip"))


def _require_sqlite(tablelog: Tablelog) -> None:
    if not tablelog.settings.is_sqlite:
        raise CannotOpen(
            "This is for SQLite. With PostgreSQL, use export-club, or pg_dump and the keys folder."
        )


def resume_after_a_restore(tablelog: Tablelog, in_place: bool) -> None:
    if in_place:
        for why in without_a_key(tablelog).values():
            raise why
        restoring.record_a_restore(tablelog)
    tablelog.sweep()


def send_club(tablelog: Tablelog, file: Path) -> None:
    moving.export_club(tablelog, tablelog.first_club.id, file)


def receive_club(tablelog: Tablelog, file: Path) -> Club:
    club = moving.import_club(tablelog, file)
    tablelog.sweep()
    return club


def leave_sqlite(tablelog: Tablelog, retired: Path) -> Iterator[Club]:
    yield from move_from_sqlite(tablelog, retired)
    tablelog.sweep()
