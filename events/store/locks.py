"""How writers take turns, within a process and between processes."""

import sqlite3
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from weakref import WeakValueDictionary

from sqlalchemy import exc


class Busy(exc.TimeoutError):
    """Another writer held the lock for too long."""


class Overtaken(Exception):
    """Another writer has changed what this work rests on, so it must be done again."""


class KeyedLock:
    """A lock for each key, kept only while someone holds it or waits for it."""

    def __init__(self) -> None:
        self._locks: WeakValueDictionary[str, threading.Lock] = WeakValueDictionary()
        self._lock = threading.Lock()

    @contextmanager
    def take(self, key: str, patience: float = -1) -> Iterator[None]:
        """Raises Busy after so many seconds. By default it waits for good."""
        with self._lock:
            turn = self._locks.setdefault(key, threading.Lock())
        if not turn.acquire(timeout=patience):
            raise Busy("Another writer holds the lock")
        try:
            yield
        finally:
            turn.release()


class ProcessLock:
    """A lock between processes, for one thread of each at a time. A killed process lets go.

    It is SQLite's own lock on an empty file, which costs a tenth of opening a lock file each time.
    """

    def __init__(self, file: Path, patience: float) -> None:
        self._file, self._patience = file, patience
        self._connection: sqlite3.Connection | None = None

    @contextmanager
    def take(self) -> Iterator[None]:
        try:
            connection = self._connection or self._open()
            connection.execute("BEGIN IMMEDIATE")
        except sqlite3.Error as error:
            raise exc.OperationalError(None, None, error) from error
        try:
            yield
        finally:
            connection.execute("ROLLBACK")

    def _open(self) -> sqlite3.Connection:
        connection = sqlite3.connect(
            self._file, self._patience, isolation_level=None, check_same_thread=False
        )
        connection.execute("PRAGMA journal_mode=MEMORY")
        self._connection = connection
        return connection

    def close(self) -> None:
        if connection := self._connection:
            self._connection = None
            connection.close()
