"""The one cache of replayed state, for matches and clubs.

Nothing in it is trusted. The repository holds each entry's version against the log before use.
"""

import threading
from collections.abc import Hashable
from operator import itemgetter
from typing import Any
from weakref import WeakKeyDictionary

from cachetools import LRUCache
from sqlalchemy import Engine

from events.store.locks import KeyedLock

MOST_EVENTS = 120_000
_UPKEEP = 20
"""Even an empty table takes about as much memory as this many events."""


class StateCache:
    """Keeps what was used last, up to so many events in all."""

    def __init__(self, most_events: int = MOST_EVENTS) -> None:
        self._kept: LRUCache[Hashable, tuple[Any, int]] = LRUCache(most_events, itemgetter(1))
        # A long history counts for no more than this, or it could never be kept.
        self._heaviest = most_events // 4
        self._lock = threading.Lock()
        self.working_out = KeyedLock()
        """Lets one thread work a value out, while the others that want it wait."""

    def share(self, key: Hashable) -> Any:
        """Gives a state that never changes, or None if it is not kept."""
        with self._lock:
            return self._kept.get(key, (None, 0))[0]

    def borrow(self, key: Hashable) -> Any:
        """Hands over a state to be changed. No other thread finds it until it is kept again."""
        with self._lock:
            return self._kept.pop(key, (None, 0))[0]

    def keep(self, key: Hashable, state: object, events: int) -> None:
        with self._lock:
            self._kept[key] = state, min(events + _UPKEEP, self._heaviest)


_CACHES: WeakKeyDictionary[Engine, StateCache] = WeakKeyDictionary()


def cache_of(engine: Engine) -> StateCache:
    return _CACHES.get(engine) or _CACHES.setdefault(engine, StateCache())
