"""Sends each dealt table to its screens, and pings the seats so that their lag is known."""

import logging
import threading
import time
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field

import msgspec
from flask import Flask, Response, current_app

from events.commands.dealing import rows
from events.refusals import Declined
from events.store.database import OUTAGES
from service.application import admission, tables
from service.application.tables import Look
from service.auth import throttle
from service.auth.access import Caller
from service.auth.tokens import Holder
from service.http.outlets import Outlet, event_stream
from service.wiring import Tablelog
from worker.changes import Watch

logger = logging.getLogger(__name__)

PING_SECONDS = 2.5
_POLL_SECONDS = 0.25
_PAUSE_SECONDS = 0.01


@dataclass(slots=True, eq=False)
class _Screen:
    outlet: Outlet
    holder: Holder | None
    players: list[int]
    shows: object = None


@dataclass(slots=True)
class _Followed:
    screens: set[_Screen] = field(default_factory=set)
    latest: Look | None = None


class TableFeeds:
    """A step of this process is sent by the thread that took it. A thread finds those of others."""

    def __init__(self, tablelog: Tablelog) -> None:
        self._tablelog = tablelog
        self._followed: dict[str, _Followed] = {}
        self._watch = Watch()
        self._lock = threading.Lock()
        self._running = False
        tablelog.tables.listeners.append(self._send)

    def follow(self, caller: Caller, table_id: str, outlet: Outlet) -> None:
        look, players = tables.look(caller, table_id)
        screen = _Screen(outlet, caller.visitor, players)
        outlet.put(b"retry: 1000\n\n")
        with self._lock:
            if table_id not in self._followed:
                self._tablelog.changes.add(table_id, self._watch)
            followed = self._followed.setdefault(table_id, _Followed())
            followed.screens.add(screen)
            outlet.closing.callback(self._leave, table_id, screen)
            if not followed.latest or followed.latest.version < look.version:
                followed.latest = look
            self._show(followed)
            if not self._running:
                self._running = True
                threading.Thread(target=self._run, name="table feeds", daemon=True).start()
        self._ping(screen)

    def _leave(self, table_id: str, screen: _Screen) -> None:
        with self._lock:
            (screens := self._followed[table_id].screens).remove(screen)
            if not screens:
                del self._followed[table_id]
                self._tablelog.changes.remove(table_id, self._watch)

    def _send(self, look: Look, due: int | None) -> None:
        with self._lock:
            if not (followed := self._followed.get(look.id)) or followed.latest is look:
                return
            earlier, followed.latest = followed.latest, look
            if earlier and earlier.status == tables.WAITING != look.status:
                # Who moves which seat is settled only now, so every screen must ask again.
                for screen in followed.screens:
                    screen.outlet.put(b"event: begun\ndata: {}\n\n")
                    screen.outlet.end()
            self._show(followed)

    def _show(self, followed: _Followed) -> None:
        assert followed.latest
        look, now = followed.latest, self._tablelog.tables.clock()
        for screen in followed.screens:
            seen = look.seen_by(screen.players)
            if screen.shows != (seen, look.origin):
                screen.shows = seen, look.origin
                screen.outlet.put(
                    b"data: %b\n\n" % msgspec.json.encode(seen | {"clock": look.clock(now)})
                )

    def _ping(self, screen: _Screen) -> None:
        screen.outlet.put(b"event: ping\ndata: %d\n\n" % self._tablelog.tables.clock())

    def _run(self) -> None:
        next_ping = time.monotonic() + PING_SECONDS
        while True:
            self._watch.wait(_POLL_SECONDS)
            time.sleep(_PAUSE_SECONDS)  # Most bells are for this process's own steps.
            with self._lock:
                if not self._followed:
                    self._running = False
                    return
                known = {id: one.latest.version for id, one in self._followed.items() if one.latest}
                screens = [(id, screen) for id in known for screen in self._followed[id].screens]
            try:
                if self._tablelog.changes.closed:
                    _end(screens)
                    continue
                self._catch_up(known, screens)
                if time.monotonic() >= next_ping:
                    next_ping = time.monotonic() + PING_SECONDS
                    self._check_and_ping(screens)
            except Exception as error:
                logger.warning("Some feeds had to end", exc_info=not isinstance(error, OUTAGES))
                _end(screens)

    def _catch_up(self, known: dict[str, int], screens: list[tuple[str, _Screen]]) -> None:
        with self._tablelog.database.reading() as connection:
            stored = rows.versions(connection, list(known))
        _end([(id, screen) for id, screen in screens if id not in stored])
        for id in (id for id in stored if stored[id] != known[id]):
            with suppress(Declined):
                self._tablelog.tables.look(id)

    def _check_and_ping(self, screens: list[tuple[str, _Screen]]) -> None:
        """A token may have been revoked since the feed began, or the match made private."""
        live = admission.still_signed_in(self._tablelog, [screen.holder for _, screen in screens])
        outside = {(id, screen.holder) for id, screen in screens if not screen.players}
        refused = {one for one in outside if not self._may_watch(*one)}
        for id, screen in screens:
            if screen.holder in live and (id, screen.holder) not in refused:
                self._ping(screen)
            else:
                screen.outlet.end()

    def _may_watch(self, table_id: str, holder: Holder | None) -> bool:
        with suppress(Declined):
            tables.own_players(Caller(self._tablelog, holder), table_id)
            return True
        return False


def _end(screens: list[tuple[str, _Screen]]) -> None:
    for _, screen in screens:
        screen.outlet.end()


def register(app: Flask, tablelog: Tablelog) -> None:
    app.extensions[__name__] = TableFeeds(tablelog)


def feed(caller: Caller, table_id: str) -> Response:
    feeds: TableFeeds = current_app.extensions[__name__]
    outlet = Outlet()
    with ExitStack() as unless_it_opens:
        unless_it_opens.callback(outlet.close)
        outlet.closing.callback(throttle.open_stream())
        feeds.follow(caller, table_id, outlet)
        unless_it_opens.pop_all()
    return event_stream(outlet)
