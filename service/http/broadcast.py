"""Reads the followed matches once for all of their viewers, who need no database of their own."""

import logging
import threading
import time
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from queue import SimpleQueue
from typing import Self

from sqlalchemy import Connection

from events.club.events import Epoch
from events.commands import club_states, matches
from events.commands.matches import MatchRecord
from events.store import log
from events.store.database import OUTAGES, Database
from service.application.news import News, Reached, read_news
from service.auth import access, tokens
from service.auth.access import Caller
from service.auth.tokens import Holder
from service.http.outlets import Outlet
from worker.changes import Changes, Watch

logger = logging.getLogger(__name__)

_POLL_SECONDS = 1.0
_PAUSE_SECONDS = 0.04

Inbox = SimpleQueue[News | None]
"""None ends the feed. Its reader connects again, and is told why."""


class _Forwarding(Inbox):
    """Passes on at once what its reader has not yet had."""

    def __init__(self, outlet: Outlet, seen: Reached) -> None:
        self._outlet, self._seen = outlet, seen
        self.lock = threading.RLock()

    def put(self, item: News | None, block: bool = True, timeout: float | None = None) -> None:
        with self.lock:
            if item is None:
                self._outlet.end()
            else:
                self._outlet.put(*item.since(self._seen))
                self._seen = item.reaches(self._seen)


@dataclass(slots=True)
class _Channel:
    club_id: str
    epochs: Sequence[Epoch]
    seen: Reached
    viewers: dict[Inbox, Holder | None] = field(default_factory=dict)

    @classmethod
    def opened(cls, connection: Connection, club_id: str, match_id: str) -> Self:
        epochs = club_states.read(connection, club_id).epochs
        return cls(club_id, epochs, Reached(log.length(connection, match_id)))


class Broadcaster:
    """Its thread runs while anyone follows a match. The busier it is, the more it reads at once."""

    def __init__(self, database: Database, changes: Changes) -> None:
        self._database, self._changes = database, changes
        self._channels: dict[str, _Channel] = {}
        self._watch = Watch()
        self._lock = threading.Lock()
        self._running = False

    def feed(self, caller: Caller, match_id: str, seen: Reached, outlet: Outlet) -> None:
        """Writes the match's messages to the outlet, until that is closed."""
        match, inbox = caller.readable_match(match_id), _Forwarding(outlet, seen)
        outlet.put(b"retry: 2000\n\n")
        with inbox.lock:  # News that arrives now must come after what there is so far.
            try:
                outlet.closing.enter_context(self.following(match, caller.visitor, inbox))
                inbox.put(self.so_far(match_id, seen))
            except OUTAGES:
                outlet.end()

    @contextmanager
    def following(
        self, match: MatchRecord, viewer: Holder | None, inbox: Inbox | None = None
    ) -> Iterator[Inbox]:
        """Then read `so_far`. The inbox may repeat some of that, and leaves no gap."""
        inbox, match_id = inbox or Inbox(), match.id
        with self._database.reading() as connection:
            fresh = _Channel.opened(connection, match.club_id, match_id)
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
        if self._changes.closed:  # A connection opened now could outlive the database's closing.
            self._end(due)
            return
        try:
            with self._database.reading() as connection:
                self._reset_if_restored(connection, due)
                news = read_news(connection, {id: channel.seen for id, channel in due.items()})
                # Only now, so that nobody who has joined since misses this news.
                viewers = self._viewers_of(due)
                admitted = _admitted(connection, {(id, who) for id, _, who in viewers})
        except Exception as error:
            outage = isinstance(error, OUTAGES)
            if outage or len(due) == 1:
                logger.warning("Some feeds had to end", exc_info=not outage)
                self._end(due)
            else:  # One damaged match must not end the others' feeds.
                for id, channel in due.items():
                    self._broadcast({id: channel})
            return
        for id, latest in news.items():
            due[id].seen = latest.reaches(due[id].seen)
        for id, inbox, who in viewers:
            if (id, who) not in admitted:
                inbox.put(None)
            elif id in news:
                inbox.put(news[id])

    def _reset_if_restored(self, connection: Connection, due: Mapping[str, _Channel]) -> None:
        club_ids = {channel.club_id for channel in due.values()}
        epochs = {club_id: club_states.read(connection, club_id).epochs for club_id in club_ids}
        for id, channel in due.items():
            if channel.epochs != epochs[channel.club_id]:
                fresh = _Channel.opened(connection, channel.club_id, id)
                channel.epochs, channel.seen = fresh.epochs, fresh.seen
                self._end({id: channel})

    def _end(self, channels: Mapping[str, _Channel]) -> None:
        for _, inbox, _ in self._viewers_of(channels):
            inbox.put(None)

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
