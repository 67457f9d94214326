"""Stored events as people read them, with who recorded each and when."""

from collections.abc import Sequence
from typing import Any

from sqlalchemy import Connection

from events.club.reasons import as_shown
from events.commands import matches
from events.formats import wire
from events.formats.leaf import Leaf
from events.stamps import as_datetime
from service.auth import tokens


def recorded_events(
    connection: Connection, match_id: str, after: int, limit: int | None = None
) -> list[dict[str, Any]]:
    return as_recorded(connection, matches.recorded(connection, match_id, after, limit))


def as_recorded(
    connection: Connection, leaves: Sequence[Leaf[Any]], for_an_official: bool = False
) -> list[dict[str, Any]]:
    if not leaves:
        return []
    names = tokens.names_of(connection, {leaf.recorder for leaf in leaves})
    return [
        {
            "number": leaf.number,
            **wire.write(as_shown(leaf.event, for_an_official)),
            "recorded_by": {
                "id": leaf.recorder,
                "role": leaf.role,
                "name": names.get(leaf.recorder),
            },
            "recorded_at": as_datetime(leaf.time),
            "position": leaf.position,
        }
        for leaf in leaves
    ]
