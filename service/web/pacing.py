"""Keeps strangers' long work out of the way of a club's own people.

Python runs one thread at a time, so a replay for a stranger slows every scorer's request. Long
work therefore goes on in slices, and mostly rests while the club is busy.
"""

import heapq
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NoReturn

from events.effort import GOVERNOR
from events.messages import say
from events.refusals import Declined, Unavailable
from service.auth.throttle import TooMany

FREE_SECONDS = 0.01
"""A request that takes no more of the processor is never held back."""
MOST_COSTLY = 3
"""So many requests may be costly at once. Each holds memory, and a connection to the database."""

_A_PAGE = 0.04
"""Up to so many seconds, a request rests for its own work alone."""
_COSTLY_SECONDS = 0.25
_SLICE, _SHARE = 0.002, 0.08
_BUSY_SECONDS = 0.25
_STEPS_BETWEEN_LOOKS = 32


@dataclass(order=True)
class _Waiter:
    used: float
    bell: threading.Condition = field(compare=False)


class Pace:
    def __init__(self) -> None:
        self.places = threading.Semaphore(MOST_COSTLY)
        self._busy_until = 0.0
        # Each kind has its own share, so that a page never waits for what a bundle has used.
        self._long, self._costly = _Queue(self._busy_for), _Queue(self._busy_for)

    def note_the_club_is_busy(self) -> None:
        self._busy_until = time.monotonic() + _BUSY_SECONDS

    def _busy_for(self) -> float:
        return max(self._busy_until - time.monotonic(), 0)

    def wait(self, used: float, latest: float) -> None:
        # The request has `used` so many seconds, and the `latest` of them since it rested.
        if used < _A_PAGE:
            time.sleep(min(latest / _SHARE, self._busy_for()))
        else:
            (self._long if used < _COSTLY_SECONDS else self._costly).wait(used, latest)


class _Queue:
    """Hands out slices of the processor, first to whoever has used least."""

    def __init__(self, busy_for: Callable[[], float]) -> None:
        self._busy_for, self._next_slice = busy_for, 0.0
        self._lock = threading.Lock()
        self._waiting: list[_Waiter] = []

    def wait(self, used: float, latest: float) -> None:
        with self._lock:
            heapq.heappush(self._waiting, own := _Waiter(used, threading.Condition(self._lock)))
            self._charge(latest - _SLICE)
            while (rest := self._rest()) > 0 or self._waiting[0] is not own:
                own.bell.wait(rest if self._waiting[0] is own else None)
            heapq.heappop(self._waiting)
            self._charge(_SLICE)  # In advance, or all who wait would go at once.
            if self._waiting:
                self._waiting[0].bell.notify()

    def _charge(self, seconds: float) -> None:
        if seconds > 0 and self._busy_for():
            self._next_slice = max(self._next_slice, time.monotonic()) + seconds / _SHARE

    def _rest(self) -> float:
        if not (busy_for := self._busy_for()):
            self._next_slice = 0
        return min(self._next_slice - time.monotonic(), busy_for)


class Work:
    """The governor of one stranger's request. Only the thread that serves it may use it."""

    def __init__(self, pace: Pace, sender_left: threading.Event) -> None:
        self._pace, self._sender_left = pace, sender_left
        self._began = time.thread_time()
        self._paid, self._steps, self._has_a_place = FREE_SECONDS, 0, False

    @property
    def used(self) -> float:
        return time.thread_time() - self._began

    def pause(self) -> None:
        self._steps += 1
        if self._steps % _STEPS_BETWEEN_LOOKS or self.used < self._paid + _SLICE:
            return
        if self._sender_left.is_set():
            self._stop(Unavailable("The sender has gone, so the work was stopped."))
        if self.used > _COSTLY_SECONDS and not self._has_a_place:
            self._has_a_place = self._pace.places.acquire(timeout=0.5)
            if not self._has_a_place:
                why = say("The server is busy with other long requests. Try again in a moment.")
                self._stop(TooMany(why))
        self._pay()

    def _stop(self, refusal: Declined) -> NoReturn:
        GOVERNOR.set(None)  # The page that says so must not be refused too.
        raise refusal

    def excuse(self) -> None:
        """Spares the request a rest for what it has done so far, which was for many readers."""
        self._paid = max(self._paid, self.used)

    def finish(self) -> None:
        if self.used > self._paid + _SLICE:
            self._pay()
        if self._has_a_place:
            self._pace.places.release()

    def _pay(self) -> None:
        self._pace.wait(used := self.used, used - self._paid)
        self._paid = used
