"""Pushes each change of a page to everyone who has it open."""

import logging
import threading
import time
from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from functools import cached_property

from events.refusals import Declined
from events.stamps import steady_now
from events.store.database import OUTAGES
from service.application import admission
from service.auth.tokens import Holder
from service.http.copies import Copy
from service.http.outlets import Outlet
from service.http.page_messages import GZIP_HEADER, PageMessage, changes
from service.wiring import Tablelog
from worker.changes import Watch

logger = logging.getLogger(__name__)

HEARTBEAT_SECONDS = 10.0
_POLL_SECONDS = 1.0
_LEAST_PAUSE = 0.1

Renew = Callable[[Holder | None], Copy]
"""The page as this reader would get it now. It raises if they may no longer read it."""


@dataclass(frozen=True, slots=True, eq=False)
class Follower:
    outlet: Outlet
    holder: Holder | None
    takes_gzip: bool

    def send(self, *messages: PageMessage) -> None:
        self.outlet.put(*(one.packed if self.takes_gzip else one.plain for one in messages))


@dataclass(frozen=True)
class _Shown:
    copy: Copy

    @cached_property
    def lines(self) -> list[str]:
        return self.copy.html.split("\n")

    @cached_property
    def whole(self) -> PageMessage:
        return PageMessage("page", self.lines)


@dataclass(slots=True)
class _Channel:
    club_id: str
    renew: Renew
    shown: _Shown
    followers: set[Follower] = field(default_factory=set)


class PageFeeds:
    """One thread runs while any page is followed. It rests at least as long as it has worked."""

    def __init__(self, tablelog: Tablelog) -> None:
        self._tablelog = tablelog
        self._channels: dict[str, _Channel] = {}
        self._watch = Watch()
        self._watched: set[str] = set()
        self._lock = threading.Lock()
        self._running = False

    def add(self, key: str, club_id: str, renew: Renew, copy: Copy, follower: Follower) -> None:
        """They get the whole page as the others have it, and then its changes."""
        follower.outlet.put(GZIP_HEADER * follower.takes_gzip)
        with self._lock:
            channel = self._channels.setdefault(key, _Channel(club_id, renew, _Shown(copy)))
            if copy.made > channel.shown.copy.made:
                _show(channel, copy)
            channel.followers.add(follower)
            follower.send(_alive(), channel.shown.whole)
            follower.outlet.closing.callback(self._remove, key, follower)
            self._listen()
            if not self._running:
                self._running = True
                threading.Thread(target=self._run, name="page feeds", daemon=True).start()

    def _remove(self, key: str, follower: Follower) -> None:
        with self._lock:
            self._channels[key].followers.remove(follower)
            if not self._channels[key].followers:
                del self._channels[key]
                self._listen()

    def _listen(self) -> None:
        before, self._watched = self._watched, {one.club_id for one in self._channels.values()}
        for club_id in self._watched - before:
            self._tablelog.changes.add(club_id, self._watch)
        for club_id in before - self._watched:
            self._tablelog.changes.remove(club_id, self._watch)

    def _run(self) -> None:
        poll = beat = time.monotonic()
        while True:
            changed: Collection[str] = self._watch.wait(poll - time.monotonic())
            began = time.monotonic()
            with self._lock:
                if not (channels := list(self._channels.values())):
                    self._running = False
                    return
                if began >= poll:  # Time alone can confirm a result, and a bell can be lost.
                    changed, poll = self._watched, began + _POLL_SECONDS
            channels.sort(key=lambda one: len(one.followers), reverse=True)
            for channel in (one for one in channels if one.club_id in changed):
                self._renew(channel)
            if began >= beat + HEARTBEAT_SECONDS:
                beat, alive = began, _alive()
                for follower in (f for channel in channels for f in self._followers(channel)):
                    follower.send(alive)
            time.sleep(max(time.monotonic() - began, _LEAST_PAUSE))

    def _followers(self, channel: _Channel) -> list[Follower]:
        with self._lock:
            return list(channel.followers)

    def _renew(self, channel: _Channel) -> None:
        """Whoever is let go connects again, and is then told why."""
        followers, admitted = self._followers(channel), []
        try:
            if not self._tablelog.changes.closed:
                live = admission.still_signed_in(self._tablelog, [f.holder for f in followers])
                staying = [one for one in followers if one.holder in live]
                copy = channel.renew(staying[0].holder) if staying else None
                admitted = staying
        except Exception as error:
            if not isinstance(error, (Declined, *OUTAGES)):
                logger.exception("A page's feeds had to end")
        for follower in set(followers).difference(admitted):
            follower.outlet.end()
        with self._lock:
            if admitted and copy and copy.made > channel.shown.copy.made:
                _show(channel, copy)


def _show(channel: _Channel, copy: Copy) -> None:
    old, channel.shown = channel.shown, _Shown(copy)
    if old.copy.html != copy.html:
        message = PageMessage("page", changes(old.lines, channel.shown.lines))
        for follower in channel.followers:
            follower.send(message)


def _alive() -> PageMessage:
    return PageMessage("alive", {"now": steady_now()})
