"""Limits on requests, failed sign-ins and open streams.

They are counted in each server's own memory, so that no request waits for Redis.
"""

import threading
import time
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field

from cachetools import LRUCache
from flask import Flask, current_app, request

from events.refusals import Declined, Unavailable
from service.auth.access import NeedsToken
from service.auth.visitors import caller

MOST_STREAMS = 5_000
# The rest are kept for the clubs' own people.
MOST_STRANGERS_STREAMS = 4_000

_BURST_SECONDS = 10
_STRANGERS_SHARE = 0.2
_FAILED_SIGN_INS = 20
_SECONDS_A_SIGN_IN = 2
_NEVER_LIMITED = ("static", "game_file", "healthz", "readyz", "metrics")


class TooMany(Declined):
    """The same request will pass after a pause."""


class Allowance:
    """A token bucket for each key. It forgets the quietest keys, so that memory is bounded."""

    def __init__(
        self, a_second: float, burst: float, clock: Callable[[], float] = time.monotonic
    ) -> None:
        self._a_second, self._burst, self._clock = a_second, burst, clock
        self._left: LRUCache[str, tuple[float, float]] = LRUCache(20_000)
        self._lock = threading.Lock()

    def spend(self, key: str, cost: float = 1) -> bool:
        """Spends from an allowance, or returns False if less than one is left."""
        with self._lock:
            now = self._clock()
            left, then = self._left.get(key, (self._burst, now))
            left = min(self._burst, left + (now - then) * self._a_second)
            self._left[key] = (left - cost if left >= 1 else left, now)
            return left >= 1

    def require(self, key: str, cost: float = 1) -> None:
        if not self.spend(key, cost):
            raise TooMany("There were too many requests. Wait a moment, and try again.")


@dataclass(slots=True)
class _Limits:
    holders: Allowance
    strangers: Allowance
    sign_ins: Allowance
    streams: Counter[bool] = field(default_factory=Counter)
    """How many are open, by whether a stranger reads them."""
    lock: threading.Lock = field(default_factory=threading.Lock)
    demo_tables: Allowance = field(default_factory=lambda: Allowance(1 / 60, 5))
    requests_to_join: Allowance = field(default_factory=lambda: Allowance(1 / 60, 100))


def register(app: Flask, a_second: int) -> None:
    holders, strangers = (
        Allowance(rate, rate * _BURST_SECONDS) for rate in (a_second, a_second * _STRANGERS_SHARE)
    )
    sign_ins = Allowance(1 / _SECONDS_A_SIGN_IN, _FAILED_SIGN_INS)
    app.extensions[__name__] = _Limits(holders, strangers, sign_ins)
    if a_second:
        app.before_request(_count_the_request)


def _limits() -> _Limits:
    limits: _Limits = current_app.extensions[__name__]
    return limits


def _address() -> str:
    return request.remote_addr or ""


def _count_the_request() -> None:
    if request.endpoint in _NEVER_LIMITED:
        return
    holder = None
    with suppress(NeedsToken):
        holder = caller().visitor
    if holder:
        _limits().holders.require(holder.id)
    else:
        _limits().strangers.require(_address())


def allow_a_sign_in() -> None:
    # Only failures count, since everyone at a venue may share one address.
    if not _limits().sign_ins.spend(_address(), 0):
        raise TooMany("There were too many failed sign-ins. Wait a moment, and try again.")


def note_a_failed_sign_in() -> None:
    _limits().sign_ins.spend(_address())


def allow_a_demo_table() -> None:
    _limits().demo_tables.require(_address())


def allow_a_request_to_join() -> None:
    # A whole club may scan its code from one address.
    _limits().requests_to_join.require(_address())


def open_streams() -> int:
    return _limits().streams.total()


def open_stream() -> Callable[[], None]:
    """Takes a place, and returns the function that gives it back."""
    limits, stranger = _limits(), caller().visitor is None
    with limits.lock:
        crowded = stranger and limits.streams[True] >= MOST_STRANGERS_STREAMS
        if crowded or limits.streams.total() >= MOST_STREAMS:
            raise Unavailable("This server has too many open feeds. Try again in a moment.")
        limits.streams[stranger] += 1

    def close() -> None:
        with limits.lock:
            limits.streams[stranger] -= 1

    return close
