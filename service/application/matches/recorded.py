"""Stored events as people read them, with who recorded each and when."""

from collections.abc import Sequence
from datetime import datetime
from typing import Annotated, Any, TypedDict, cast

from sqlalchemy import Connection

from events.club.reasons import as_shown
from events.formats import wire
from events.formats.leaf import Leaf
from events.messages import about
from events.stamps import as_datetime
from service.auth import tokens


class RecorderJson(TypedDict):
    id: str
    role: str
    name: str | None


class RecordedEventJson(TypedDict):
    """An event's own fields, and these."""

    number: int
    type: str
    recorded_by: RecorderJson
    recorded_at: datetime
    position: Annotated[int, about("In the club's log")]


def as_recorded(
    connection: Connection, leaves: Sequence[Leaf[Any]], for_an_official: bool = False
) -> list[RecordedEventJson]:
    names = tokens.names_of(connection, {leaf.recorder for leaf in leaves}) if leaves else {}

    def recorded(leaf: Leaf[Any]) -> RecordedEventJson:
        by = RecorderJson(id=leaf.recorder, role=leaf.role, name=names.get(leaf.recorder))
        event = {"number": leaf.number, **wire.write(as_shown(leaf.event, for_an_official))}
        event |= {"recorded_by": by, "recorded_at": as_datetime(leaf.time)}
        return cast(RecordedEventJson, event | {"position": leaf.position})

    return list(map(recorded, leaves))
