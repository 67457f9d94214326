"""Each dealt table, for its screens, with pings that tell the dealer each seat's lag."""

import threading
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import msgspec
from flask import Response

from events.commands.dealing import rows
from events.commands.dealing.looks import Look
from service.application.dealt import tables
from service.auth.access import Caller
from service.live.hub import Follower, Topic, ending_on_a_fault, hub, message
from service.live.outlets import Outlet
from service.wiring import Tablelog

PING_SECONDS = 7.0
"""A seat counts as away after 20 seconds, so one ping can be lost."""


@dataclass(eq=False, kw_only=True)
class _Screen(Follower):
    players: list[int]
    look: Look
    shows: object = None


class Tables(Topic[_Screen]):
    """A step of this process is sent by the thread that took it. The hub finds those of others."""

    def __init__(self, tablelog: Tablelog) -> None:
        super().__init__(tablelog)
        self._lock = threading.Lock()
        tablelog.tables.listeners.append(self._send)

    def require_access(self, caller: Caller, follower: _Screen) -> object:
        return follower.players or tables.own_players(caller, follower.key)

    def news(self, followers: Sequence[_Screen]) -> Iterable[tuple[_Screen, bytes]]:
        with self.tablelog.database.reading() as connection:
            stored = rows.versions(connection, {screen.key for screen in followers})
        for screen in followers:
            if screen.key not in stored:
                screen.outlet.end()
            elif screen.look.version < stored[screen.key] or not screen.shows:
                with ending_on_a_fault([screen]):
                    self._show(screen, self.tablelog.tables.look(screen.key))
        return ()

    def _send(self, look: Look, due: int | None) -> None:
        for screen in self.followers.get(look.id, ()):
            self._show(screen, look)

    def _show(self, screen: _Screen, look: Look) -> None:
        with self._lock:
            if look.version < screen.look.version or (screen.shows and look is screen.look):
                return
            if screen.look.status == tables.WAITING != look.status:
                # Who moves which seat is settled only now, so every screen must ask again.
                screen.outlet.put(b"event: begun\ndata: {}\n\n")
                screen.outlet.end()
            screen.look, seen = look, look.seen_by(screen.players, self.tablelog.tables.clock())
            if screen.shows != (shows := {**seen, "clock": look.origin}):
                screen.shows = shows
                screen.outlet.put(b"data: %b\n\n" % msgspec.json.encode(seen))


def follow(caller: Caller, table_id: str) -> Response:
    look, players = tables.look(caller, table_id)

    def ping() -> bytes:
        return message("event: ping\n", caller.tablelog.tables.clock())

    outlet = Outlet(PING_SECONDS, ping)
    outlet.put(b"retry: 1000\n\n")
    screen = _Screen(
        outlet=outlet,
        holder=caller.visitor,
        club_id=look.club_id,
        key=table_id,
        players=players,
        look=look,
    )
    response = hub().stream(Tables, screen)
    outlet.put(ping())
    return response
