"""Clears what an erasure left in the files, also if it was cut off or had to wait."""

import logging
import shutil
import threading
import time
from pathlib import Path

from sqlalchemy import Connection, delete, insert, select

from events.stamps import new_id
from events.store.database import Database
from events.store.tables import scrubs

logger = logging.getLogger(__name__)

UNFINISHED = "unfinished-"
"""It is in the name of whatever a killed backup or restore can leave behind."""

_SECONDS_BETWEEN_TRIES = 30


def note_due(connection: Connection, tables: str) -> None:
    """Call it in the erasure's own transaction."""
    connection.execute(insert(scrubs).values(id=new_id(), tables=tables))


class Scrubber:
    def __init__(self, database: Database, data: Path) -> None:
        self._database, self._data = database, data
        self._lock = threading.Lock()
        self._next_try = 0.0

    def due(self) -> dict[str, str]:
        with self._database.reading() as connection:
            return {row.id: row.tables for row in connection.execute(select(scrubs))}

    def finish(self) -> bool:
        """False if a reader, such as a backup, is still in the way."""
        with self._lock:
            if not (due := self.due()):
                return True
            self._next_try = time.monotonic() + _SECONDS_BETWEEN_TRIES
            self._remove_unfinished_copies()
            if not all(map(self._database.scrub, set(due.values()))):
                logger.warning("An erased name stays in the files until a long read has ended")
                return False
            with self._database.writing() as connection:
                connection.execute(delete(scrubs).where(scrubs.c.id.in_(due)))
            return True

    def sweep(self) -> None:
        if time.monotonic() >= self._next_try:
            self.finish()

    def _remove_unfinished_copies(self) -> None:
        for folder in self._data.glob(f"{UNFINISHED}*/"):
            shutil.rmtree(folder, ignore_errors=True)
        for draft in self._data.glob(f"*.{UNFINISHED}*"):
            draft.unlink(missing_ok=True)
