"""Wakes each topic when something that it follows has changed, and lets go of who may not read it.

Whoever is let go connects again, and is then told why.
"""

import json
import logging
import threading
import time
from abc import ABC, abstractmethod
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from typing import Any, Generic, TypeVar, cast

from flask import Flask, Response, current_app, request

from events.club.events import Epoch
from events.refusals import Declined
from events.store.database import OUTAGES
from events.store.repository import Repository
from service.auth import throttle, tokens
from service.auth.access import Caller
from service.auth.tokens import Holder
from service.live.outlets import OUTLET, Outlet
from service.web.bodies import as_plain
from service.wiring import Tablelog
from worker.changes import Watch

logger = logging.getLogger(__name__)

_ENCODER = json.JSONEncoder(default=as_plain, ensure_ascii=False, separators=(",", ":"))
_POLL_SECONDS = 1.0
"""All is looked at this often, because a bell can be lost, and time alone can confirm a result."""


@dataclass(eq=False, kw_only=True)
class Follower:
    outlet: Outlet
    holder: Holder | None
    club_id: str
    key: str
    """The id of the match, table or club whose changes wake it."""
    epochs: Sequence[Epoch] = ()


F = TypeVar("F", bound=Follower)


class Topic(ABC, Generic[F]):
    """One kind of feed. Each has its turn apart from the others, so that none delays another."""

    pause = 0.04
    """It rests this long after each turn, so the busier it is, the more it reads at once."""

    def __init__(self, tablelog: Tablelog) -> None:
        self.tablelog = tablelog
        self.followers: dict[str, frozenset[F]] = {}
        """By key. Only the hub changes it."""

    @abstractmethod
    def require_access(self, caller: Caller, follower: F) -> object:
        """Raises Declined unless the caller may read what this follower follows."""

    @abstractmethod
    def news(self, followers: Sequence[F]) -> Iterable[tuple[F, bytes]]:
        """Reads what each follower has not had yet, and takes it as sent."""

    def subject(self, follower: F) -> str:
        return follower.key

    def rest_after(self, seconds: float) -> float:
        return self.pause


T = TypeVar("T", bound=Topic[Any])


class Hub:
    """Gives every topic its turns, in a thread that runs while anyone follows anything."""

    def __init__(self, tablelog: Tablelog) -> None:
        self._tablelog, self._watch, self._lock = tablelog, Watch(), threading.Lock()
        self._topics: dict[type, Topic[Any]] = {}
        self._following: Counter[str] = Counter()
        self._running = False

    def topic(self, kind: type[T]) -> T:
        with self._lock:
            if kind not in self._topics:
                self._topics[kind] = kind(self._tablelog)
            return cast(T, self._topics[kind])

    def stream(
        self, kind: type[Topic[F]], follower: F, begin: Callable[[], object] = bytes
    ) -> Response:
        """Answers with a feed. The follower has its first news from the request's own thread."""
        topic, outlet = self.topic(kind), follower.outlet
        with ExitStack() as unless_it_opens:
            unless_it_opens.callback(outlet.close)
            outlet.closing.callback(throttle.open_stream())
            follower.epochs = Caller(self._tablelog).club(follower.club_id).epochs
            begin()
            outlet.put(*(text for _, text in topic.news([follower])))
            self._add(topic, follower)
            unless_it_opens.pop_all()
        request.environ[OUTLET] = outlet
        headers = {"Cache-Control": "no-store", "X-Accel-Buffering": "no"}
        return Response(outlet, mimetype="text/event-stream", headers=headers)

    def _add(self, topic: Topic[F], follower: F) -> None:
        with self._lock:
            key = follower.key
            topic.followers[key] = topic.followers.get(key, frozenset()) | {follower}
            self._following[key] += 1
            self._tablelog.changes.add(key, self._watch)
            if not self._running:
                self._running = True
                threading.Thread(target=self._run, name="hub", daemon=True).start()
        follower.outlet.closing.callback(self._remove, topic, follower)
        self._watch.ring(key)  # Something may have happened since its first news.

    def _remove(self, topic: Topic[F], follower: F) -> None:
        with self._lock:
            topic.followers[key := follower.key] -= {follower}
            self._following[key] -= 1
            if not topic.followers[key]:
                del topic.followers[key]
            if not self._following[key]:
                del self._following[key]
                self._tablelog.changes.remove(key, self._watch)

    def _run(self) -> None:
        due = defaultdict[Topic[Any], set[str]](set)
        turns = dict[Topic[Any], Future[None]]()
        poll = 0.0
        # Once the process has begun to exit, the pool refuses work with a RuntimeError.
        with suppress(RuntimeError), ThreadPoolExecutor(8, thread_name_prefix="topic") as threads:
            while True:
                rung = self._watch.wait(poll - time.monotonic())
                with self._lock:
                    if not self._following:
                        self._running = False
                        return
                    if time.monotonic() >= poll:
                        rung, poll = set(self._following), time.monotonic() + _POLL_SECONDS
                    for topic in self._topics.values():
                        due[topic] |= rung & topic.followers.keys()
                        if due[topic] and (topic not in turns or turns[topic].done()):
                            followers = [
                                f for key in due.pop(topic) for f in topic.followers.get(key, ())
                            ]
                            turns[topic] = threads.submit(self._take_a_turn, topic, followers)
                            turns[topic].add_done_callback(lambda _: self._watch.ring(""))

    def _take_a_turn(self, topic: Topic[F], followers: Sequence[F]) -> None:
        began = time.monotonic()
        self._serve(topic, followers)
        time.sleep(topic.rest_after(time.monotonic() - began))

    def _serve(self, topic: Topic[F], followers: Sequence[F]) -> None:
        staying: Collection[F] = ()
        with ending_on_a_fault(followers):
            # A connection that is opened while the server stops could outlive the database.
            if not self._tablelog.changes.closed:
                news = list(topic.news(followers))
                staying = self._admitted(topic, followers)  # Only now, so that nothing later leaks.
                for follower, text in (one for one in news if one[0] in staying):
                    follower.outlet.put(text)
        for follower in set(followers).difference(staying):
            follower.outlet.end()

    def _admitted(self, topic: Topic[F], followers: Sequence[F]) -> set[F]:
        """Keeps those whose token is live, who may still read, and whose club was not restored."""
        with self._tablelog.database.reading() as connection:
            ids = {follower.holder.id for follower in followers if follower.holder}
            live = tokens.live_among(connection, ids) if ids else ids
            epochs = {
                id: Repository(connection, id).club.epochs for id in {f.club_id for f in followers}
            }
        may_read: dict[object, bool] = {}

        def is_admitted(follower: F) -> bool:
            who = follower.holder
            if (who and who.id not in live) or follower.epochs != epochs[follower.club_id]:
                return False
            # Only a table's link and a seat can read what others of their role cannot.
            alike = (
                topic.subject(follower),
                who and (who if who.is_tied_to_a_table else (who.club_id, who.role)),
            )
            if alike not in may_read:
                may_read[alike] = False
                with suppress(Declined):
                    topic.require_access(Caller(self._tablelog, who), follower)
                    may_read[alike] = True
            return may_read[alike]

        return set(filter(is_admitted, followers))


@contextmanager
def ending_on_a_fault(followers: Iterable[Follower]) -> Iterator[None]:
    """Keeps one damaged match or page from ending the feeds of the others."""
    try:
        yield
    except Exception as error:
        if not isinstance(error, Declined):
            logger.warning("Some feeds had to end", exc_info=not isinstance(error, OUTAGES))
        for follower in followers:
            follower.outlet.end()


def hub() -> Hub:
    found: Hub = current_app.extensions[__name__]
    return found


def register(app: Flask, tablelog: Tablelog) -> None:
    app.extensions[__name__] = Hub(tablelog)


def message(head: str, data: object) -> bytes:
    """Writes one Server-Sent Event, with its data as the API would write them."""
    return f"{head}data: {_ENCODER.encode(data)}\n\n".encode()
