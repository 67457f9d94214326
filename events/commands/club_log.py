"""Reads a club's whole log by position, across its streams."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any, NamedTuple

from sqlalchemy import Connection, select

from events.commands import club_states, confirmations, matches
from events.formats.leaf import Leaf
from events.store.tables import events


class Entry(NamedTuple):
    leaf: Leaf[Any]
    match: str | None
    """None for one of the club's own events."""


def entries(connection: Connection, club_id: str, after: int, limit: int) -> list[Entry]:
    stretch = (events.c.club_id == club_id, events.c.position.between(after + 1, after + limit))
    query = select(events.c.stream_id, events.c.number).where(*stretch).order_by(events.c.position)
    numbers: defaultdict[str, list[int]] = defaultdict(list)
    for stream_id, number in connection.execute(query).all():
        numbers[stream_id].append(number)
    found: list[Entry] = []
    for stream_id, own in numbers.items():
        match_id = None if stream_id == club_id else confirmations.match_of(stream_id)
        leaves = _read(connection, stream_id, match_id, own[0] - 1, len(own))
        found += (Entry(leaf, match_id) for leaf in leaves)
    return sorted(found, key=lambda entry: entry.leaf.position)


def _read(
    connection: Connection, stream_id: str, match_id: str | None, after: int, limit: int
) -> Sequence[Leaf[Any]]:
    if match_id is None:
        return club_states.recorded(connection, stream_id, after, limit)
    read = matches.recorded if stream_id == match_id else confirmations.recorded
    return read(connection, match_id, after, limit)
