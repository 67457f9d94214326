"""Rendered pages, each kept for everyone who would be shown the same."""

import gzip
import math
import threading
import time
from collections.abc import Callable, Hashable
from contextlib import nullcontext, suppress
from dataclasses import dataclass, field
from functools import cached_property
from hashlib import sha256

from cachetools import LRUCache

from events.store.locks import KeyedLock
from service.auth.csrf import PLACE_OF_THE_TOKEN
from service.auth.throttle import Allowance
from service.live.page_messages import PageMessage
from service.web import strangers

_MOST_CHARACTERS = 32 * 2**20
_LONGEST_KEPT, _A_MOMENT = 60, 0.75
_CHECKS_A_SECOND, _CHECKS_AT_ONCE = 4, 20


@dataclass(frozen=True, eq=False)
class Copy:
    revision: Hashable
    html: str
    made: float = field(default_factory=time.monotonic)
    _packed: dict[str, bytes] = field(default_factory=dict)

    @cached_property
    def digest(self) -> str:
        return sha256(self.html.encode()).hexdigest()[:24]

    @cached_property
    def lines(self) -> list[str]:
        return self.html.split("\n")

    @cached_property
    def whole(self) -> PageMessage:
        return PageMessage("page", self.lines)

    def body(self, csrf_token: str) -> bytes:
        return self.html.replace(PLACE_OF_THE_TOKEN, csrf_token).encode()

    def gzipped(self, csrf_token: str) -> bytes:
        # All strangers have one token, so the last that was packed is often wanted again.
        if not (packed := self._packed.get(csrf_token)):
            self._packed.clear()
            packed = self._packed[csrf_token] = gzip.compress(self.body(csrf_token), 4)
        return packed


class Copies:
    def __init__(self) -> None:
        self._kept: LRUCache[str, Copy] = LRUCache(_MOST_CHARACTERS, lambda copy: len(copy.html))
        self._checked: LRUCache[str, float] = LRUCache(10_000)
        self._lock = threading.Lock()
        self._rendering = KeyedLock()
        self._checks = Allowance(_CHECKS_A_SECOND, _CHECKS_AT_ONCE)

    def latest(self, key: str, revision: Callable[[], Hashable], render: Callable[[], str]) -> Copy:
        """Gives the copy, which one thread renders for all who ask if its revision has changed."""
        asked, wanted = time.monotonic(), revision()
        with self._rendering.take(key):
            copy = self._find(key)
            if not copy or copy.revision != wanted or time.monotonic() > copy.made + _LONGEST_KEPT:
                with strangers.for_a_crowd() if copy else nullcontext():
                    copy = Copy(wanted, render())
                with self._lock, suppress(ValueError):  # It is larger than the whole cache.
                    self._kept[key] = copy
            with self._lock:
                self._checked[key] = asked
            return copy

    def for_a_crowd(self, key: str) -> Copy | None:
        """Gives the copy as it is, if so many are asking that it was checked just now."""
        with self._lock:
            just_now = time.monotonic() < self._checked.get(key, -math.inf) + _A_MOMENT
        return self._find(key) if not self._checks.spend(key) and just_now else None

    def _find(self, key: str) -> Copy | None:
        with self._lock:
            return self._kept.get(key)
