"""Players' word that a result is right. Each is an event, in a stream beside the match's own."""

from collections.abc import Sequence
from typing import Protocol

from events.match.match import Match
from events.match.play import Event, Part
from events.match.report import Report, Status
from events.match.review import Dispute, Reveal, Ruling
from events.match.roster import Player


class Confirmed(Part, tag="confirmation"):
    player: int
    events: int
    """How many the match had."""
    own: bool = False
    """Whether it came from the phone that is linked to this player."""


def not_voided(given: Sequence[Confirmed], match: Match) -> list[Player]:
    indexes = {
        one.player for one in given if not any(map(changes_the_result, match.events[one.events :]))
    }
    return [player for player in match.roster.players if player.index in indexes]


def is_confirmed(match: Match, confirmed: Sequence[Player]) -> bool:
    """Says whether all have confirmed, apart from those who forfeited and may have gone home."""
    gone = match.log.forfeited
    needed = [p for p in match.roster.players if not (p.anonymous or p in gone)]
    return bool(confirmed) and all(player in confirmed for player in needed)


def changes_the_result(event: Event) -> bool:
    if isinstance(event, Ruling):
        return bool(event.changes or event.remedies or event.overturns or event.amends)
    return not isinstance(event, Dispute | Reveal)


class Recorded(Protocol):
    """One stored event of a match."""

    event: Event
    recorder: str
    time: int


def when_decided(report: Report, recorded: Sequence[Recorded]) -> int | None:
    """Gives the time of the latest change to the result, or None while there is no result."""
    if report.status in (Status.PLAYING, Status.FINISHED) and not report.has_a_result:
        return None
    return max(one.time for one in recorded if changes_the_result(one.event))
