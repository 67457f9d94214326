"""What probably happened to a log that cannot be replayed, found by trying the usual slips."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from itertools import takewhile

from msgspec.structs import replace

from events.formats.amendments import Lineup
from events.match.match import Match
from events.match.play import Event, Play
from events.match.rules import DETAIL, OVER, Finding, Impossible
from events.messages import Message, say

_TRIED = 40
"""How many later events a mended log must take, for the mend to be believed."""
_NEAR = 12
"""Findings this close together are taken to have one cause."""


def probable_cause(match: Match, halt: Finding, rest: Sequence[Event]) -> Message | None:
    """`match` has the events before the impossible one, with which `rest` begins."""
    number, plays = halt.event, list(takewhile(_is_a_play, rest[: _TRIED + 1]))
    if not plays or halt.rule is DETAIL:
        return None
    event, *later = Lineup(match.game, match.roster).carry_all(plays)
    if _bare(event) == _bare(match.events[-1]):
        return say("Event {event} seems to have been entered twice.", event=number)
    if later and _fits(match, [later[0], event, *later[1:]]):
        return say(
            "Events {one} and {other} seem to be out of order.", one=number, other=number + 1
        )
    first = _first_sign(match, number)
    if later and first == number and _fits(match, later):
        return say("Event {event} alone seems to be wrong: the rest fits without it.", event=number)
    if halt.rule is OVER and first == number:
        return say("The match seems to have been ended too early, or another follows it here.")
    return say("Moves seem to be missing before event {event}.", event=first)


def _is_a_play(event: Event) -> bool:
    return isinstance(event, Play)


def _bare(event: Event) -> Event:
    return replace(event, id=None, at=None, note=None)


def _fits(match: Match, events: Iterable[Event]) -> bool:
    trial = Match(match.game, match.roster, match.events)
    with suppress(Impossible):
        return not any(trial.accept(event) and not event.irregular for event in events)
    return False


def _first_sign(match: Match, number: int) -> int:
    """Goes back through the findings that nobody vouched for, which lead up to the halt."""
    for found in reversed(match.replay.notes.findings):
        if number - found.event <= _NEAR and not match.events[found.event - 1].irregular:
            number = min(number, found.event)
    return number
