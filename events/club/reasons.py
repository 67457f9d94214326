"""Who reads why a player left, or got a penalty. It can be an illness, or an accusation."""

from typing import TypeVar

from msgspec.structs import replace

from events.club.events import Adjusted
from events.match.values import Text
from events.tournament.decisions import Changed

E = TypeVar("E")


def as_shown(event: E, to_an_official: bool = False) -> E:
    """Others read such a reason only if its writer made it `public`."""
    if to_an_official or not isinstance(event, Adjusted | Changed) or event.public:
        return event
    return replace(event, reason=Text("") if isinstance(event, Adjusted) else None)
