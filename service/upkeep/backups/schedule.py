"""When Tablelog backs up by itself."""

import threading
import time
from collections.abc import Callable, Hashable
from contextlib import AbstractContextManager
from pathlib import Path

from sqlalchemy import Connection

from events.commands.club import clubs
from events.store import log
from events.store.database import Database
from events.store.repository import Repository
from service.settings import Settings
from service.upkeep.backups import folder, making
from service.upkeep.backups.contents import mark_of
from service.upkeep.backups.folder import ROUTINE, Occasion
from service.upkeep.backups.forgetting import forget_the_erased
from worker.repeating import repeating

SECONDS_OF_PLAY = 5 * 60
"""How long a change waits for its backup. It is half of what is promised."""

_SECONDS_BETWEEN_LOOKS = 1


def up_to_date(settings: Settings, database: Database, occasion: Occasion) -> Path | None:
    """Finds or makes a backup of now. A club with no event gets none, as it could only wipe it."""
    with database.reading() as connection:
        if not any(log.head(connection, id) for id in _real_clubs(connection)):
            return None
        mark = mark_of(connection)
    newest = next((one for one in folder.listing(settings) if one.occasion in ROUTINE), None)
    if newest and (contents := newest.contents) and contents.mark == mark:
        return newest.file
    return making.make(settings, occasion)


def _real_clubs(connection: Connection) -> list[str]:
    return [club.id for club in clubs.every(connection) if not club.demo]


class Schedule:
    def __init__(
        self,
        settings: Settings,
        database: Database,
        failed: threading.Event,
        clock: Callable[[], float] = time.monotonic,
    ) -> None:
        self._settings, self._database, self._clock = settings, database, clock
        self._failed = failed
        self._mark, self._rounds, self._seals = "", 0, 0
        self._rewrites: Hashable = None
        self._due: tuple[float, Occasion] | None = None

    def look(self) -> None:
        # The first look is like one after a restore: the last stop may not have been clean.
        with self._database.reading() as connection:
            if (mark := mark_of(connection)) != self._mark:
                self._note_the_change(connection)
                self._mark = mark
        if self._due and self._clock() >= self._due[0]:
            try:
                up_to_date(self._settings, self._database, self._due[1])
                self._failed.clear()
            except Exception:
                self._failed.set()
                raise
            finally:
                forget_the_erased(self._settings, self._database)
            self._due = None
        making.drop_downloads(self._settings)

    def _note_the_change(self, connection: Connection) -> None:
        states = [Repository(connection, id).club for id in _real_clubs(connection)]
        days = [day for club in states for day in club.tournaments.values()]
        rounds, seals = sum(len(day.rounds) for day in days), sum(bool(day.seal) for day in days)
        rewrites = tuple(event for club in states for event in club.rewrites)
        if rewrites != self._rewrites or seals > self._seals:
            self._due = self._clock(), Occasion.PLAY
        elif rounds > self._rounds:
            self._due = self._clock(), Occasion.ROUND
        self._due = self._due or (self._clock() + SECONDS_OF_PLAY, Occasion.PLAY)
        self._rounds, self._seals, self._rewrites = rounds, seals, rewrites

    def running(self) -> AbstractContextManager[None]:
        return repeating("backups", self.look, _SECONDS_BETWEEN_LOOKS)
