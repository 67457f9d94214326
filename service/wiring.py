"""Wires the parts together. Nothing connects until this is called."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from functools import partial

from celery import Celery

from events.commands import clubs
from events.commands.club_writer import ClubWriter
from events.commands.dealing.runner import TableRunner
from events.commands.match_writer import MatchWriter
from events.store import log
from events.store.database import Database
from migrations import migrate
from projections.engine.bookmarks import Bookmark
from projections.engine.runner import BOOKMARK, Runner
from service.settings import Settings
from worker.changes import Changes
from worker.keys import Keys
from worker.nudger import Nudger
from worker.relay import Relay
from worker.running import Worker
from worker.scrubbing import Scrubber
from worker.signing import CheckpointSigner
from worker.table_timers import TableTimers
from worker.tasks import make_celery
from worker.webhooks.courier import Courier

FIRST_CLUB = "My club"


@dataclass(frozen=True, slots=True)
class Tablelog:
    settings: Settings
    database: Database
    scribe: MatchWriter
    clerk: ClubWriter
    runner: Runner
    notary: CheckpointSigner
    celery: Celery
    nudger: Nudger
    changes: Changes
    first_club: clubs.Club
    relay: Relay | None = None
    tables: TableRunner = field(init=False)

    def __post_init__(self) -> None:
        announce = partial(_announce, self.changes, self.relay)
        object.__setattr__(self, "tables", TableRunner(self.database, announce))

    def caught_up(
        self, club_id: str, bookmark: Bookmark = BOOKMARK, wait: bool = True
    ) -> tuple[int, bool]:
        """Waits for all that is in the club's log now. Says how far it got, and if that is all."""

        def read() -> int:
            with self.database.reading() as connection:
                return max(bookmark.read(connection, club_id) or 0, 0)

        with self.database.reading() as connection:
            head = log.head(connection, club_id)
        if read() < head:
            self.nudger.nudge(club_id)
        position = self.changes.wait_for(club_id, read, lambda at: at >= head or not wait)
        return position, position >= head

    def sweep(self) -> None:
        """Does the workers' work here and now, for a command that may have no worker."""
        self.runner.sweep()
        self.notary.sweep()

    @contextmanager
    def projecting(self) -> Iterator[None]:
        """Nudges the workers after each append, and keeps the time at dealt tables.

        Without a broker, it also runs the worker.
        """
        with ExitStack() as running:
            timers = TableTimers(self.database, self.tables)
            for part in (self.relay or Worker(self.celery), self.nudger, timers):
                part.start()
                running.callback(part.stop)
            if self.relay:
                self.notary.provide_key(self.first_club.id)
                running.enter_context(self.relay.listening(self.changes.announce))
            yield


def _announce(changes: Changes, relay: Relay | None, key: str) -> None:
    changes.announce(key)
    if relay:
        relay.send(key)


@contextmanager
def wire(settings: Settings) -> Iterator[Tablelog]:
    """Migrates the database, and creates the first club if there is none."""
    settings.data.mkdir(mode=0o700, parents=True, exist_ok=True)
    database = Database(settings.database)
    try:
        with database.writing() as connection:
            migrate(connection)
            first_club = clubs.first(connection) or clubs.create(connection, FIRST_CLUB)
        changes, relay = Changes(), Relay(settings.broker_url) if settings.broker_url else None
        announce = partial(_announce, changes, relay)
        runner = Runner(database, announce)
        notary = CheckpointSigner(database, Keys(settings.keys))
        scrubber = Scrubber(database, runner, settings.data)
        courier = Courier(database, settings.webhook_networks)
        celery = make_celery(settings.broker_url, runner, notary, scrubber, courier)
        nudger = Nudger(celery)

        def appended(club_id: str, about: str) -> None:
            nudger.nudge(club_id)
            announce(about)

        database.listen(appended)
        yield Tablelog(
            settings,
            database,
            MatchWriter(database),
            ClubWriter(database),
            runner,
            notary,
            celery,
            nudger,
            changes,
            first_club,
            relay,
        )
    finally:
        database.close()
