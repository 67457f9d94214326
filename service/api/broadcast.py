"""Reads the followed matches once for all of their viewers, who need no database of their own."""

import logging
import threading
import time
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from queue import SimpleQueue

from sqlalchemy import Connection

from events.store import log, matches
from events.store.database import OUTAGES, Database
from service import access, tokens
from service.api.news import News, Reached, read_news
from service.changes import Changes, Watch
from service.tokens import Holder

logger = logging.getLogger(__name__)

_POLL_SECONDS = 1.0
_PAUSE_SECONDS = 0.02

Inbox = SimpleQueue[News | None]
"""None ends the feed. Its reader connects again, and is told why."""


@dataclass(slots=True)
class _Channel:
    seen: Reached
    viewers: dict[Inbox, Holder | None] = field(default_factory=dict)


class Broadcaster:
    """Its thread runs while anyone follows a match. The busier it is, the more it reads at once."""

    def __init__(self, database: Database, changes: Changes) -> None:
        self._database, self._changes = database, changes
        self._channels: dict[str, _Channel] = {}
        self._watch = Watch()
        self._lock = threading.Lock()
        self._running = False

    @contextmanager
    def following(self, match_id: str, viewer: Holder | None) -> Iterator[Inbox]:
        """Then read `so_far`. The inbox may repeat some of that, and leaves no gap."""
        inbox = Inbox()
        with self._database.reading() as connection:
            fresh = _Channel(Reached(log.length(connection, match_id)))
        with self._lock:
            if (channel := self._channels.setdefault(match_id, fresh)) is fresh:
                self._changes.add(match_id, self._watch)
            channel.viewers[inbox] = viewer
            if not self._running:
                self._running = True
                threading.Thread(target=self._run, name="broadcaster", daemon=True).start()
        try:
            yield inbox
        finally:
            with self._lock:
                del channel.viewers[inbox]
                if not channel.viewers:
                    del self._channels[match_id]
                    self._changes.remove(match_id, self._watch)

    def so_far(self, match_id: str, seen: Reached) -> News:
        with self._database.reading() as connection:
            return read_news(connection, {match_id: seen}).get(match_id, News())

    def _run(self) -> None:
        poll = time.monotonic() + _POLL_SECONDS
        while True:
            changed: Collection[str] = self._watch.wait(poll - time.monotonic())
            with self._lock:
                if not self._channels:
                    self._running = False
                    return
                if time.monotonic() >= poll:
                    changed, poll = self._channels, time.monotonic() + _POLL_SECONDS
                due = {id: self._channels[id] for id in changed if id in self._channels}
            if due:
                self._broadcast(due)
                time.sleep(_PAUSE_SECONDS)

    def _broadcast(self, due: Mapping[str, _Channel]) -> None:
        news: Mapping[str, News] = {}
        admitted: Collection[tuple[str, Holder | None]] = ()
        try:
            with self._database.reading() as connection:
                news = read_news(connection, {id: channel.seen for id, channel in due.items()})
                # Only now, so that nobody who has joined since misses this news.
                viewers = self._viewers_of(due)
                admitted = _admitted(connection, {(id, who) for id, _, who in viewers})
        except Exception as error:
            logger.warning("Some feeds had to end", exc_info=not isinstance(error, OUTAGES))
            viewers = self._viewers_of(due)
        for id, latest in news.items():
            due[id].seen = latest.reaches(due[id].seen)
        for id, inbox, who in viewers:
            if (id, who) not in admitted or self._changes.closed:
                inbox.put(None)
            elif id in news:
                inbox.put(news[id])

    def _viewers_of(self, due: Mapping[str, _Channel]) -> list[tuple[str, Inbox, Holder | None]]:
        with self._lock:
            return [(id, *viewer) for id in due for viewer in due[id].viewers.items()]


def _admitted(
    connection: Connection, viewers: Collection[tuple[str, Holder | None]]
) -> set[tuple[str, Holder | None]]:
    """A token may have been revoked since the feed began, or the match made private."""
    live = tokens.live_among(connection, {who.id for _, who in viewers if who})
    records = matches.records(connection, {id for id, _ in viewers})
    return {
        (id, who)
        for id, who in viewers
        if id in records and (who is None or who.id in live)
        if access.may_read(connection, who, records[id])
    }
