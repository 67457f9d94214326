"""Counts a match's events against its limits."""

from collections.abc import Iterable

from events.match import limits
from events.match.play import Event
from events.match.review import REVIEWS, Reveal, Ruling
from events.messages import Message, say
from events.refusals import PastLimit


class Quota:
    def __init__(self, events: Iterable[Event] = ()) -> None:
        self._plays = self._challenges = self._rulings = self._inserted = self._amendments = 0
        self._revealed = False
        for event in events:
            self.take(event)

    def take(self, event: Event) -> None:
        if type(event) not in REVIEWS:
            self._plays += 1
            if self._plays > limits.PLAY_EVENTS:
                raise _past(limits.PLAY_EVENTS, say("play events"))
        elif isinstance(event, Ruling):
            self._rulings += 1
            self._inserted += sum(change.event is not None for change in event.changes)
            self._amendments += event.amends is not None
            if self._amendments > limits.AMENDMENTS:
                raise _past(limits.AMENDMENTS, say("changes of the game or the players"))
            if self._rulings > limits.RULINGS:
                raise _past(limits.RULINGS, say("rulings"))
            if self._inserted > limits.INSERTED_EVENTS:
                raise _past(limits.INSERTED_EVENTS, say("events inserted by rulings"))
        elif type(event) is Reveal and not self._revealed:
            self._revealed = True  # Disputes must not be able to keep the seed secret.
        else:
            self._challenges += 1
            if self._challenges > limits.UNDOS_AND_DISPUTES:
                raise _past(limits.UNDOS_AND_DISPUTES, say("undos and disputes"))


def room_for_rulings(events: Iterable[Event]) -> tuple[int, int]:
    """Says how many more rulings a match takes, and how many more events they may insert."""
    rulings = [event for event in events if type(event) is Ruling]
    inserted = sum(change.event is not None for one in rulings for change in one.changes)
    return max(0, limits.RULINGS - len(rulings)), limits.INSERTED_EVENTS - inserted


def _past(limit: int, things: Message) -> PastLimit:
    return PastLimit(
        "This is over the limit of {limit} {things} a match.", limit=f"{limit:,}", things=things
    )
