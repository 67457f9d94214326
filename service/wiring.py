"""Wires the parts together. Nothing connects until this is called."""

import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from functools import partial

from events.club.roles import Recorder
from events.commands.club import clubs
from events.commands.dealing.runner import TableRunner
from events.commands.matches.match_writer import MatchWriter
from events.store import log
from events.store.database import Database
from events.store.transaction import ClubTransaction
from migrations import migrate
from projections.engine.bookmarks import BOOKMARK, Bookmark
from projections.engine.runner import Runner
from service.bundle_cache import BundleCache
from service.settings import Settings
from worker.changes import Changes
from worker.keys import Keys
from worker.nudger import Nudger
from worker.relay import Relay
from worker.running import Worker
from worker.scrubbing import Scrubber
from worker.signing import CheckpointSigner
from worker.table_timers import TableTimers
from worker.tasks import Tasks
from worker.webhooks.courier import Courier

FIRST_CLUB = "My club"


@dataclass(frozen=True, slots=True)
class Tablelog:
    settings: Settings
    database: Database
    match_writer: MatchWriter
    runner: Runner
    signer: CheckpointSigner
    tasks: Tasks
    nudger: Nudger
    changes: Changes
    first_club: clubs.Club
    relay: Relay | None = None
    backup_failed: threading.Event = field(default_factory=threading.Event)
    """It is set while this process's latest try at a backup has failed."""
    bundles: BundleCache = field(default_factory=BundleCache)
    tables: TableRunner = field(init=False)

    def __post_init__(self) -> None:
        announce = partial(_announce, self.changes, self.relay)
        object.__setattr__(self, "tables", TableRunner(self.database, self.match_writer, announce))

    @contextmanager
    def deciding(self, recorder: Recorder) -> Iterator[ClubTransaction]:
        with self.database.writing(recorder.club_id) as connection:
            yield ClubTransaction(connection, recorder)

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
        self.signer.sweep()

    @contextmanager
    def projecting(self) -> Iterator[None]:
        """Nudges the workers after each append, and keeps the time at dealt tables.

        Without a broker, it also runs the worker.
        """
        with ExitStack() as running:
            timers = TableTimers(self.database, self.tables)
            for part in (self.relay or Worker(self.tasks), self.nudger, timers):
                part.start()
                running.callback(part.stop)
            if self.relay:
                self.signer.provide_key(self.first_club.id)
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
        signer = CheckpointSigner(database, Keys(settings.keys))
        courier = Courier(database, settings.webhook_networks)
        tasks = Tasks(database, runner, signer, Scrubber(database, runner, settings.data), courier)
        nudger = Nudger(tasks.app(settings.broker_url))

        def appended(club_id: str, about: str) -> None:
            nudger.nudge(club_id)
            announce(about)

        database.listen(appended)
        yield Tablelog(
            settings,
            database,
            MatchWriter(database),
            runner,
            signer,
            tasks,
            nudger,
            changes,
            first_club,
            relay,
        )
    finally:
        database.close()
