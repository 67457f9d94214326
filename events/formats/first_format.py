"""Reads the four facts that leaves of format 1 keep in the beginning of an event's id.

A new leaf whose id only happens to begin like one of them has format 2, where ids mean nothing.
"""

import re

from msgspec.structs import replace

from events.match.play import Event, Start
from events.match.review import Ruling
from events.messages import Json

_BOTS, _WALKOVER, _REMATCH = "dealt-with-bots-", "walkover-", "after-"
_NIGHT = re.compile(r"night-([0-9]{1,4})-")
_ANY = re.compile("|".join((_BOTS, _WALKOVER, _REMATCH, _NIGHT.pattern)))


def would_be_misread(id: str) -> bool:
    return bool(_ANY.match(id))


def with_its_fields(event: Event) -> Event:
    if isinstance(event, Start) and (event.id or "").startswith(_BOTS):
        return replace(event, bots=True)
    if isinstance(event, Ruling) and (event.id or "").startswith(_WALKOVER):
        return replace(event, walkover=True)
    return event


def facts_in(start_id: str) -> Json:
    """Gives the columns of the index of matches that a start's id stands for."""
    if table := _NIGHT.match(start_id):
        return {"night_table": int(table[1])}
    if start_id.startswith(_REMATCH):
        return {"rematch_of": start_id.removeprefix(_REMATCH)}
    return {"bots": True} if start_id.startswith(_BOTS) else {}
