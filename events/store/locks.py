"""A lock for each key, kept only while someone holds it or waits for it."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from weakref import WeakValueDictionary

from sqlalchemy import exc


class Busy(exc.TimeoutError):
    """Another writer held the lock for too long."""


class KeyedLock:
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
