"""Each new entry of a club's log, for the programs that follow it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache

from flask import Response

from events.store.repository import Repository
from service.application.club import following
from service.auth.access import Caller
from service.live.hub import Follower, Topic, ending_on_a_fault, hub, message
from service.live.outlets import Outlet

_STRETCH, _MOST_UNSENT, _HEARTBEAT_SECONDS = 500, 2**20, 5.0


@dataclass(eq=False, kw_only=True)
class _Program(Follower):
    position: int = 0
    is_an_official: bool


class ClubLogs(Topic[_Program]):
    def require_access(self, caller: Caller, follower: _Program) -> None:
        following.read.admit(caller)

    def rest_after(self, seconds: float) -> float:
        return max(seconds, self.pause / 2)

    def news(self, followers: Sequence[_Program]) -> Iterator[tuple[_Program, bytes]]:
        @cache
        def stretch(club_id: str, after: int, for_an_official: bool) -> tuple[int, bytes]:
            with self.tablelog.database.reading() as connection:
                found = following.entries(
                    Repository(connection, club_id), after, _STRETCH, for_an_official
                )
            return len(found), b"".join(message(f"id: {one['position']}\n", one) for one in found)

        for one in followers:
            with ending_on_a_fault([one]):
                count, text = 0, b""
                if has_room := one.outlet.unsent < _MOST_UNSENT:
                    count, text = stretch(one.club_id, one.position, one.is_an_official)
                if count == _STRETCH or not has_room:
                    self.tablelog.changes.announce(one.key)  # There is more to come.
                one.position += count
                yield one, text


def follow(caller: Caller, after: int, epoch: str | None) -> Response:
    outlet, id = Outlet(_HEARTBEAT_SECONDS, lambda: b":\n\n"), caller.club_id
    outlet.put(b"retry: 2000\n\n")
    program = _Program(
        outlet=outlet,
        holder=caller.visitor,
        club_id=id,
        key=id,
        is_an_official=caller.is_an_official(id),
    )

    def begin() -> None:
        program.position = following.resumption(caller, after, epoch)

    return hub().stream(ClubLogs, program, begin)
