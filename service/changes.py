"""Wakes the requests that wait for a match to change."""

import threading
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager


class Watch:
    def __init__(self) -> None:
        self.bell = threading.Event()

    def wait(self, seconds: float) -> None:
        """Look again afterwards, rung or not: another process's change may ring no bell."""
        self.bell.wait(seconds)
        self.bell.clear()


class Changes:
    def __init__(self) -> None:
        self.closed = False
        self._watches: defaultdict[str, set[Watch]] = defaultdict(set)
        self._lock = threading.Lock()

    @contextmanager
    def watch(self, key: str) -> Iterator[Watch]:
        watch = Watch()
        with self._lock:
            self._watches[key].add(watch)
        try:
            yield watch
        finally:
            with self._lock:
                self._watches[key].remove(watch)
                if not self._watches[key]:
                    del self._watches[key]

    def announce(self, key: str) -> None:
        with self._lock:
            for watch in self._watches.get(key, ()):
                watch.bell.set()

    def close(self) -> None:
        """The server is stopping, and must not wait for open streams."""
        self.closed = True
        for key in list(self._watches):
            self.announce(key)
