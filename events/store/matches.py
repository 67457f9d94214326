"""Reads stored matches."""

from collections.abc import Sequence
from dataclasses import dataclass

from sqlalchemy import Connection, bindparam, select, update

from events.formats.leaf import Leaf, LeafReader
from events.match.match import Match
from events.match.play import Event
from events.messages import say
from events.store import log
from events.store.errors import NotFound
from events.store.tables import matches

_FIND = select(matches.c.id, matches.c.club_id, matches.c.published).where(
    matches.c.id == bindparam("id")
)


@dataclass(frozen=True, slots=True)
class MatchRecord:
    id: str
    club_id: str
    published: bool


def no_such_match() -> NotFound:
    return NotFound(say("This club has no match with that id. Look it up in the list of matches."))


def find(connection: Connection, match_id: str) -> MatchRecord | None:
    row = connection.execute(_FIND, {"id": match_id}).first()
    return MatchRecord(*row) if row else None


def started_with(connection: Connection, club_id: str, start_id: str) -> str | None:
    query = select(matches.c.id).where(
        matches.c.club_id == club_id, matches.c.start_id == str(start_id)
    )
    match_id: str | None = connection.scalar(query)
    return match_id


def load(connection: Connection, match_id: str, at: int | None = None) -> Match:
    """The match after `at` events, or after all."""
    leaves = log.leaves(connection, match_id, last=at)
    reader = LeafReader(leaves[0], log.texts_of(connection, match_id))
    return Match(reader.game, reader.roster, [reader.read(leaf).event for leaf in leaves])


def recorded(
    connection: Connection, match_id: str, after: int = 0, limit: int | None = None
) -> Sequence[Leaf[Event]]:
    leaves = log.leaves(connection, match_id, after + 1, None if limit is None else after + limit)
    if not leaves:
        return []
    [first] = log.leaves(connection, match_id, last=1) if after else leaves[:1]
    return list(map(LeafReader(first, log.texts_of(connection, match_id)).read, leaves))


def publish(connection: Connection, match_id: str, published: bool) -> None:
    connection.execute(update(matches).where(matches.c.id == match_id).values(published=published))
