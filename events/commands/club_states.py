"""Reads a club's own events, and their state. They are the stream whose id is the club's."""

from collections.abc import Sequence
from typing import NamedTuple

from sqlalchemy import Connection

from events.club.events import ClubEvent, Epoch, Erased
from events.club.state import ClubState
from events.commands.state_cache import cache_of
from events.formats.leaf import Leaf, club_leaf_reader, leaf_hash, require_numbered
from events.store import log
from events.store.database import appended_by


class _Replayed(NamedTuple):
    state: ClubState
    events: int
    mark: bytes | None
    """The hash of the last of them."""


_NO_EVENTS = _Replayed(ClubState().freeze(), 0, None)


def recorded(
    connection: Connection, club_id: str, after: int = 0, limit: int | None = None
) -> Sequence[Leaf[ClubEvent]]:
    last = None if limit is None else after + limit
    return _decoded(connection, club_id, log.leaves(connection, club_id, after + 1, last))


def recorded_between(
    connection: Connection, club_id: str, origin: int, target: int
) -> Sequence[Leaf[ClubEvent]]:
    """Those after the position `origin`, and not after `target`."""
    leaves = log.leaves_between(connection, club_id, club_id, origin, target)
    return _decoded(connection, club_id, leaves)


def read(connection: Connection, club_id: str) -> ClubState:
    """The state as this connection sees the log. It is frozen, because readers share it."""
    # The cache is asked before the log, so that what it gives is not ahead of this reader.
    kept = cache_of(connection.engine).share(club_id)
    return _reaching(connection, club_id, kept, log.last_own(connection, club_id))


def marked(connection: Connection, club_id: str, mark: bytes | None) -> ClubState:
    """As `read`, for a caller who has just looked up the hash of the club's own last event."""
    return _reaching(connection, club_id, cache_of(connection.engine).share(club_id), mark)


def _reaching(
    connection: Connection, club_id: str, kept: _Replayed | None, mark: bytes | None
) -> ClubState:
    if mark is None:
        return _NO_EVENTS.state
    if kept and kept.mark == mark:
        return kept.state
    now = (kept and _caught_up(connection, club_id, kept)) or _afresh(connection, club_id)
    # Other threads must not be given events that this transaction may yet roll back.
    if (club_id, club_id) not in appended_by(connection):
        cache_of(connection.engine).keep(club_id, now, now.events)
    return now.state


def _caught_up(connection: Connection, club_id: str, kept: _Replayed) -> _Replayed | None:
    """None where the past has changed: after an erasure or a restore."""
    leaves = log.leaves(connection, club_id, first=kept.events)
    if not leaves or leaf_hash(leaves[0]) != kept.mark:
        return None
    new = _decoded(connection, club_id, leaves[1:])
    if any(isinstance(leaf.event, Erased | Epoch) for leaf in new):
        return None
    return _after(kept, new, leaves[-1])


def _afresh(connection: Connection, club_id: str) -> _Replayed:
    leaves = log.leaves(connection, club_id)
    new = _decoded(connection, club_id, leaves)
    return _after(_NO_EVENTS, new, leaves[-1]) if leaves else _NO_EVENTS


def _after(kept: _Replayed, new: Sequence[Leaf[ClubEvent]], last: bytes) -> _Replayed:
    require_numbered(new, kept.events + 1)
    state = kept.state.draft()
    for leaf in new:
        state.evolve(leaf.event)
    return _Replayed(state.freeze(), kept.events + len(new), leaf_hash(last))


def _decoded(
    connection: Connection, club_id: str, leaves: Sequence[bytes]
) -> list[Leaf[ClubEvent]]:
    return list(map(club_leaf_reader(log.texts_in(connection, club_id, leaves)), leaves))
