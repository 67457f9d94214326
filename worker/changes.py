"""Wakes the requests that wait for a match to change."""

import threading
import time
from collections import defaultdict
from collections.abc import Callable
from contextvars import ContextVar
from typing import TypeVar

T = TypeVar("T")

MOST_WAITERS = 32
MOST_STRANGERS_WAITING = 6
FOR_A_STRANGER = ContextVar("for_a_stranger", default=False)
"""Strangers wait in places of their own, so that they can take none from a club's people."""
WAIT_SECONDS = 5.0
_POLL_SECONDS = 0.05


class Watch:
    def __init__(self) -> None:
        self._changed: set[str] = set()
        self._bell = threading.Condition()

    def ring(self, key: str) -> None:
        with self._bell:
            self._changed.add(key)
            self._bell.notify()

    def wait(self, seconds: float) -> set[str]:
        """Waits for changes. Another process may ring no bell, so some can go unheard."""
        with self._bell:
            self._bell.wait_for(lambda: self._changed, seconds)
            changed, self._changed = self._changed, set()
        return changed


class Changes:
    def __init__(self) -> None:
        self._waiters = threading.Semaphore(MOST_WAITERS)
        self._strangers = threading.Semaphore(MOST_STRANGERS_WAITING)
        self.closed = False
        self._watches: defaultdict[str, set[Watch]] = defaultdict(set)
        self._lock = threading.Lock()

    def add(self, key: str, watch: Watch) -> None:
        with self._lock:
            self._watches[key].add(watch)

    def remove(self, key: str, watch: Watch) -> None:
        with self._lock:
            self._watches[key].remove(watch)
            if not self._watches[key]:
                del self._watches[key]

    def wait_for(self, key: str, read: Callable[[], T], ready: Callable[[T], bool]) -> T:
        """Reads until it is ready, for a few seconds. A waiter holds a thread, so few may wait."""
        places = self._strangers if FOR_A_STRANGER.get() else self._waiters
        if ready(value := read()) or not places.acquire(blocking=False):
            return value
        deadline = time.monotonic() + WAIT_SECONDS
        self.add(key, watch := Watch())
        try:
            while not (ready(value) or self.closed or time.monotonic() >= deadline):
                watch.wait(_POLL_SECONDS)
                value = read()
        finally:
            self.remove(key, watch)
            places.release()
        return value

    def announce(self, key: str) -> None:
        with self._lock:
            for watch in self._watches.get(key, ()):
                watch.ring(key)

    def close(self) -> None:
        """Wakes every waiter, because a server that stops must not wait for open streams."""
        self.closed = True
        for key in list(self._watches):
            self.announce(key)
