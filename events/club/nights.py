"""A club night: who came, and who is still here."""

import re
from dataclasses import dataclass, replace
from datetime import date, datetime, time, timedelta

from events.match.play import Part

_SMALL_HOURS = timedelta(hours=5)


class Attended(Part, tag="presence"):
    day: date
    arrived: tuple[str, ...] = ()
    left: tuple[str, ...] = ()


class NightEnded(Part, tag="night_end"):
    day: date


NightEvent = Attended | NightEnded


@dataclass(frozen=True, slots=True)
class Night:
    here: frozenset[str] = frozenset()
    ended: bool = False
    """An ended night keeps those who were here, in case it goes on after all."""

    def after(self, event: NightEvent) -> "Night":
        if isinstance(event, NightEnded):
            return replace(self, ended=True)
        return Night(self.here.union(event.arrived).difference(event.left))


def night_of(moment: datetime) -> date:
    """A night runs until five in the morning. Midnight itself is how a bare date is kept."""
    return moment.date() if moment.time() == time.min else (moment - _SMALL_HOURS).date()


def start_id(table: int, key: str) -> str:
    """A night's match has its table's number in its id, which is the one free field of a start."""
    return f"night-{table}-{key}"


def table_of(start_id: str | None) -> int | None:
    found = re.match(r"night-([0-9]{1,4})-", start_id or "")
    return int(found[1]) if found else None
