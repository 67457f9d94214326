"""A match's events, scoreboards and confirmations, read once for all of its followers."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import product
from operator import gt
from typing import Any

from flask import Response
from sqlalchemy import func, select

from events.store import log, schema
from events.store.repository import Repository
from projections.matches.scoreboards import scoreboards
from service.application.matches.match_queries import confirmations_of
from service.application.matches.recorded import as_recorded
from service.auth.access import Caller
from service.live.hub import Follower, Topic, ending_on_a_fault, hub, message
from service.live.outlets import Outlet

HEARTBEAT_SECONDS = 5.0

_ID = schema.matches.c.id
_REACHED = select(
    _ID,
    log.last_number(_ID),
    func.coalesce(scoreboards.c.as_of, 0),
    log.last_number(_ID + log.CONFIRMATIONS),
).outerjoin(scoreboards)
_SCOREBOARD = select(*scoreboards.c["match_id", "as_of", "status", "scoreboard"])


@dataclass(eq=False, kw_only=True)
class _Viewer(Follower):
    seen: list[int]
    """How many events they have had, how many their scoreboard reflects, and the confirmations."""


class Matches(Topic[_Viewer]):
    def require_access(self, caller: Caller, follower: _Viewer) -> object:
        return caller.readable_match(follower.key)

    def news(self, followers: Sequence[_Viewer]) -> Iterator[tuple[_Viewer, bytes]]:
        viewers: defaultdict[str, list[_Viewer]] = defaultdict(list)
        for one in followers:
            viewers[one.key].append(one)
        least = {
            id: list(map(min, zip(*(v.seen for v in own), strict=True)))
            for id, own in viewers.items()
        }
        with self.tablelog.database.reading() as connection:
            reached = {
                id: counts for id, *counts in connection.execute(_REACHED.where(_ID.in_(least)))
            }
            scored = [id for id in reached if reached[id][1] > least[id][1]]
            # Scoreboards are read first, so that none comes before the events that it reflects.
            query = _SCOREBOARD.where(scoreboards.c.match_id.in_(scored))
            boards = {row.match_id: row for row in (connection.execute(query) if scored else ())}
            for id in (id for id in reached if any(map(gt, reached[id], least[id]))):
                repo = Repository(connection, viewers[id][0].club_id)
                messages: list[tuple[int, int, bytes]] = []
                with ending_on_a_fault(viewers[id]):
                    messages += _messages(repo, id, least[id], reached[id], boards.get(id))
                for viewer, (kind, count, text) in product(viewers[id], messages):
                    if count > viewer.seen[kind]:
                        viewer.seen[kind] = count
                        yield viewer, text


def _messages(
    repo: Repository, id: str, seen: list[int], reached: list[int], board: Any
) -> Iterator[tuple[int, int, bytes]]:
    """Yields each new message, with the count in `seen` that it raises, and to what."""
    if max(reached[0], board.as_of if board else 0) > seen[0]:
        for event in as_recorded(repo.connection, repo.match_events(id, seen[0])):
            yield 0, event["number"], message(f"id: {event['number']}\n", event)
    if board:
        shown = {"as_of": board.as_of, "status": board.status, "scoreboard": board.scoreboard}
        yield 1, board.as_of, message("event: scoreboard\n", shown)
    if reached[2] > seen[2]:
        standing = confirmations_of(repo.match(id), repo.confirmations(id)[id])
        yield 2, reached[2], message("event: confirmations\n", standing)


def follow(caller: Caller, match_id: str, after: int, alive: bool) -> Response:
    outlet = Outlet(HEARTBEAT_SECONDS, lambda: b"event: alive\ndata: {}\n\n" if alive else b":\n\n")
    outlet.put(b"retry: 2000\n\n")
    club_id = caller.readable_match(match_id).club_id
    viewer = _Viewer(
        outlet=outlet, holder=caller.visitor, club_id=club_id, key=match_id, seen=[after, 0, 0]
    )
    return hub().stream(Matches, viewer)
