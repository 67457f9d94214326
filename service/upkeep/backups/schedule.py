"""When Tablelog backs up by itself."""

import logging
import threading
import time
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager

from sqlalchemy import Connection

from events.commands import club_log, club_states, clubs
from events.stamps import now
from events.store import log
from events.store.database import Database
from service.settings import Settings
from service.upkeep.backups import folder, making
from service.upkeep.backups.contents import Contents, mark_of
from service.upkeep.backups.folder import ROUTINE, Occasion
from service.upkeep.backups.forgetting import forget_the_erased

logger = logging.getLogger(__name__)

SECONDS_OF_PLAY = 5 * 60
"""How long a change waits for its backup. It is half of what is promised."""

_SECONDS_BETWEEN_LOOKS, _SECONDS_AFTER_A_FAILURE = 1, 60


def back_up_if_changed(settings: Settings, database: Database, occasion: Occasion) -> None:
    """A club with no event yet gets none, because restoring that could only wipe it."""
    with database.reading() as connection:
        has_events = any(log.head(connection, id) for id in _real_clubs(connection))
        mark = mark_of(connection)
    if has_events and not ((newest := _newest(settings)) and newest.mark == mark):
        making.make(settings, occasion)


def is_overdue(settings: Settings, database: Database) -> bool:
    """Whether an event has gone without a backup for longer than is promised."""
    heads = newest.heads if (newest := _newest(settings)) else {}
    with database.reading() as connection:
        return any(
            leaf.time < now() - 2_000 * SECONDS_OF_PLAY
            for id in _real_clubs(connection)
            for leaf, _ in club_log.entries(connection, id, heads.get(id, 0), 1)
        )


def _newest(settings: Settings) -> Contents | None:
    return next((one.contents for one in folder.listing(settings) if one.occasion in ROUTINE), None)


def _real_clubs(connection: Connection) -> list[str]:
    return [club.id for club in clubs.every(connection) if not club.demo]


class Schedule:
    def __init__(
        self, settings: Settings, database: Database, clock: Callable[[], float] = time.monotonic
    ) -> None:
        self._settings, self._database, self._clock = settings, database, clock
        self._mark, self._rounds = "", 0
        self._rewrites: Hashable = None
        self._due: tuple[float, Occasion] | None = None

    def look(self) -> None:
        """The first look is like one after a restore: the last stop may not have been clean."""
        with self._database.reading() as connection:
            if (mark := mark_of(connection)) != self._mark:
                self._note_the_change(connection)
                self._mark = mark
        if self._due and self._clock() >= self._due[0]:
            try:
                back_up_if_changed(self._settings, self._database, self._due[1])
            finally:
                forget_the_erased(self._settings, self._database)
            self._due = None
        making.drop_downloads(self._settings)

    def _note_the_change(self, connection: Connection) -> None:
        books = [club_states.read(connection, id) for id in _real_clubs(connection)]
        rounds = sum(len(day.rounds) for book in books for day in book.tournaments.values())
        rewrites = tuple(event for book in books for event in book.rewrites)
        if rewrites != self._rewrites:
            self._due = self._clock(), Occasion.PLAY
        elif rounds > self._rounds:
            self._due = self._clock(), Occasion.ROUND
        self._due = self._due or (self._clock() + SECONDS_OF_PLAY, Occasion.PLAY)
        self._rounds, self._rewrites = rounds, rewrites

    @contextmanager
    def running(self) -> Iterator[None]:
        stopping = threading.Event()

        def keep_on() -> None:
            pause = 0
            while not stopping.wait(pause):
                try:
                    pause = _SECONDS_BETWEEN_LOOKS
                    self.look()
                except Exception:
                    pause = _SECONDS_AFTER_A_FAILURE
                    logger.exception("A backup failed, and will be tried again")

        (thread := threading.Thread(target=keep_on, name="backups", daemon=True)).start()
        try:
            yield
        finally:
            stopping.set()
            thread.join()
