"""Clears what an erasure left in the files, also if it was cut off or had to wait."""

import logging
import shutil
import tempfile
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout
from sqlalchemy import Connection, delete, insert, select

from events.stamps import new_id
from events.store.database import Database
from events.store.schema import scrubs
from projections.engine.runner import Runner

logger = logging.getLogger(__name__)

UNFINISHED = "unfinished-"
"""It is in the name of whatever a killed backup or restore can leave behind."""

_SECONDS_BETWEEN_TRIES = 30
_IN_USE = "in-use.lock"


@contextmanager
def workspace(data: Path) -> Iterator[Path]:
    """Makes a folder for copies of the data. An erasure removes it only if its process died."""
    with (
        tempfile.TemporaryDirectory(
            prefix=UNFINISHED, dir=data, ignore_cleanup_errors=True
        ) as made,
        FileLock(Path(made, _IN_USE)),
    ):
        yield Path(made)


def _is_in_use(folder: Path) -> bool:
    try:
        with FileLock(folder / _IN_USE, blocking=False):
            return False
    except (Timeout, FileNotFoundError):
        return True


def note_due(connection: Connection, club_id: str, tables: str) -> None:
    """Notes, in the erasure's own transaction, that these tables must be rewritten."""
    connection.execute(insert(scrubs).values(id=new_id(), club_id=club_id, tables=tables))


class Scrubber:
    def __init__(self, database: Database, runner: Runner, data: Path) -> None:
        self._database, self._runner, self._data = database, runner, data
        self._lock = threading.Lock()
        self._next_try = 0.0

    def due(self) -> Sequence[Any]:
        with self._database.reading() as connection:
            return connection.execute(select(scrubs)).all()

    def finish(self) -> bool:
        """Rewrites the files. Returns False if a reader such as a backup is in the way."""
        with self._lock:
            if not (due := self.due()):
                return True
            for club_id in {one.club_id for one in due}:
                self._runner.catch_up(club_id)  # A league's rows hold the name until then.
            is_rewritten = all(map(self._database.scrub, {one.tables for one in due}))
            if not (self._remove_unfinished_copies() and is_rewritten):
                logger.warning("An erased name stays in the files until a long read has ended")
                self._next_try = time.monotonic() + _SECONDS_BETWEEN_TRIES
                return False
            with self._database.writing() as connection:
                connection.execute(delete(scrubs).where(scrubs.c.id.in_(one.id for one in due)))
            return True

    def sweep(self) -> None:
        if time.monotonic() >= self._next_try:
            self.finish()

    def _remove_unfinished_copies(self) -> bool:
        """Removes stray copies. Returns False while one, perhaps older, is being made."""
        # They are listed first, so that none belongs to a copy that begins after the look.
        drafts = list(self._data.rglob(f"*.{UNFINISHED}*"))
        folders = [*self._data.glob(f"{UNFINISHED}*/"), *self._data.glob(f"*/{UNFINISHED}*/")]
        abandoned = [folder for folder in folders if not _is_in_use(folder)]
        for folder in abandoned:
            shutil.rmtree(folder, ignore_errors=True)
        for draft in drafts if abandoned == folders else ():
            draft.unlink(missing_ok=True)
        return abandoned == folders
