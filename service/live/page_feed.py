"""Each change of a page, for everyone who has it open."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache

from flask import Response

from events.stamps import steady_now
from service.auth.access import Caller
from service.auth.tokens import Holder
from service.live.copies import Copy
from service.live.hub import Follower, Topic, ending_on_a_fault, hub
from service.live.outlets import Outlet
from service.live.page_messages import GZIP_HEADER, PageMessage, changes

HEARTBEAT_SECONDS = 10.0

Renew = Callable[[Holder | None], Copy]
"""Gives the page as this reader would get it now, or raises if they may no longer read it."""


@dataclass(eq=False, kw_only=True)
class _Reader(Follower):
    league_id: str
    page: str
    """It is equal for all who are shown the same."""
    renew: Renew
    takes_gzip: bool
    shown: Copy
    is_new: bool = True

    def encoded(self, message: PageMessage) -> bytes:
        return message.packed if self.takes_gzip else message.plain

    def beat(self) -> bytes:
        return self.encoded(PageMessage("alive", {"now": steady_now()}))


class Pages(Topic[_Reader]):
    pause = 0.1

    def subject(self, follower: _Reader) -> str:
        return follower.league_id

    def require_access(self, caller: Caller, follower: _Reader) -> object:
        return caller.readable_league(follower.league_id)

    def rest_after(self, seconds: float) -> float:
        return max(seconds, self.pause)

    def news(self, followers: Sequence[_Reader]) -> Iterator[tuple[_Reader, bytes]]:
        @cache
        def difference(old: Copy, new: Copy) -> PageMessage:
            return PageMessage("page", changes(old.lines, new.lines))

        latest: dict[str, Copy] = {}
        for reader in followers:
            if reader.is_new:
                reader.is_new = False
                yield from ((reader, reader.beat()), (reader, reader.encoded(reader.shown.whole)))
                continue
            if reader.page not in latest:
                with ending_on_a_fault([reader]):
                    latest[reader.page] = reader.renew(reader.holder)
            old, new = reader.shown, latest.get(reader.page)
            if new and new.made > old.made:
                reader.shown = new
                if old.digest != new.digest:
                    yield reader, reader.encoded(difference(old, new))


class StrangersPages(Pages):
    """Strangers' pages, which have their own turn so that they cannot delay a desk."""


def follow(
    caller: Caller, league_id: str, page: str, copy: Copy, renew: Renew, takes_gzip: bool
) -> Response:
    club_id = caller.readable_league(league_id).club_id
    reader: _Reader = _Reader(
        outlet=Outlet(HEARTBEAT_SECONDS, lambda: reader.beat()),
        holder=caller.visitor,
        club_id=club_id,
        key=club_id,
        league_id=league_id,
        page=page,
        renew=renew,
        takes_gzip=takes_gzip,
        shown=copy,
    )
    reader.outlet.put(GZIP_HEADER * takes_gzip)
    return hub().stream(Pages if caller.visitor else StrangersPages, reader)
