"""Sends each dealt table to its screens, and pings the seats so that their lag is known."""

import logging
import threading
import time
from collections.abc import Collection
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field
from random import uniform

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

PING_SECONDS = 7.0
"""A seat counts as away after 20 seconds, so one ping can be lost."""
_POLL_SECONDS = 1.0
_BEAT_SECONDS = 0.05


@dataclass(slots=True, eq=False)
class _Screen:
    outlet: Outlet
    holder: Holder | None
    players: list[int]
    shows: object = None
    next_ping: float = field(default_factory=lambda: time.monotonic() + uniform(1, PING_SECONDS))
    """They are spread out, because a whole hall that answered at once would hold up the flips."""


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
        next_poll = 0.0
        while True:
            rung, moment = self._watch.wait(_BEAT_SECONDS), time.monotonic()
            with self._lock:
                if not self._followed:
                    self._running = False
                    return
                screens = [
                    (id, one) for id, table in self._followed.items() for one in table.screens
                ]
            try:
                if self._tablelog.changes.closed:
                    _end(screens)
                elif moment >= next_poll:
                    next_poll = moment + _POLL_SECONDS
                    self._catch_up({id for id, _ in screens}, screens)
                    self._end_those_refused(screens)
                elif rung:
                    self._catch_up(rung, screens)
            except Exception as error:
                logger.warning("Some feeds had to end", exc_info=not isinstance(error, OUTAGES))
                _end(screens)
            for _, screen in screens:
                if moment >= screen.next_ping:
                    screen.next_ping = moment + PING_SECONDS
                    self._ping(screen)

    def _catch_up(self, ids: Collection[str], screens: list[tuple[str, _Screen]]) -> None:
        with self._tablelog.database.reading() as connection:
            stored = rows.versions(connection, ids)
        _end([(id, screen) for id, screen in screens if id in ids and id not in stored])
        for id, version in stored.items():
            if (
                (known := self._followed.get(id))
                and known.latest
                and known.latest.version != version
            ):
                with suppress(Declined):
                    self._tablelog.tables.look(id)

    def _end_those_refused(self, screens: list[tuple[str, _Screen]]) -> None:
        """A token may have been revoked since the feed began, or the match made private."""
        live = admission.still_signed_in(self._tablelog, [screen.holder for _, screen in screens])
        outside = {(id, screen.holder) for id, screen in screens if not screen.players}
        refused = {one for one in outside if not self._may_watch(*one)}
        _end(
            [
                (id, one)
                for id, one in screens
                if one.holder not in live or (id, one.holder) in refused
            ]
        )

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
