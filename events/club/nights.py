"""A club night: who came, and who is still here."""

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
    # A night runs until five in the morning. Midnight itself is how a bare date is kept.
    return moment.date() if moment.time() == time.min else (moment - _SMALL_HOURS).date()
