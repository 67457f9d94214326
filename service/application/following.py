"""Following everything that happens in a club, by position."""

from events.club.roles import Role
from events.commands import club_log, club_states, matches, trees
from events.commands.confirmations import Confirmed
from events.messages import Json
from events.store import log
from service.application.recorded import as_recorded
from service.application.use_case import use_case
from service.auth.access import Caller

MOST_ENTRIES = 10_000


@use_case(Role.VIEWER)
def entries(caller: Caller, after: int, limit: int = MOST_ENTRIES) -> list[Json]:
    with caller.reading() as connection:
        found = club_log.entries(connection, caller.club_id, after, min(limit, MOST_ENTRIES))
        leaves, official = [entry.leaf for entry in found], caller.is_an_official(caller.club_id)
        written = as_recorded(connection, leaves, official)
        for (leaf, match_id), entry in zip(found, written, strict=True):
            entry |= {"match": match_id} if match_id else {}
            if match_id and isinstance(leaf.event, Confirmed):
                seated = matches.load(connection, match_id, 1).roster.players
                entry["player"] = seated[leaf.event.player].label
    return written


@use_case(Role.VIEWER)
def reach(caller: Caller) -> tuple[int, str]:
    """The log's last position, and the origin of its present epoch. A restore begins another."""
    with caller.reading() as connection:
        book = club_states.read(connection, caller.club_id)
        return log.head(connection, caller.club_id), trees.origin_of(caller.club_id, book)


@use_case(Role.VIEWER)
def resumption(caller: Caller, after: int, epoch: str | None) -> int:
    """Where a follower who has read up to `after` must go on from, so as to miss nothing."""
    with caller.reading() as connection:
        book = club_states.read(connection, caller.club_id)
        head = log.head(connection, caller.club_id)
    if after > head and book.epochs:  # It can only be from a log that was replaced.
        after = min(after, book.epochs[-1].reached or head)
    return min(book.unchanged_up_to(after, epoch), head)
