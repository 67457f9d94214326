"""Groups a match's events by the tap that made them, because Undo takes back one tap."""

from collections import Counter
from typing import NamedTuple

from events.match.review import Undo
from service.pages.matches.event_forms import EventForms


class Tap(NamedTuple):
    key: str | None
    """The ids of a tap's events are its key and then .0, .1 and so on."""
    numbers: list[int]
    repeated: list[int]
    """A tap that catches up undoes the later events, and enters them again after its own."""


def latest_first(forms: EventForms) -> list[Tap]:
    """Lists the taps that still stand."""
    match, found = forms.match, list[Tap]()
    keys = [(event.id or "").rpartition(".")[0] or None for event in match.events]
    undone = Counter(key for key, e in zip(keys, match.events, strict=True) if isinstance(e, Undo))
    for number, play in reversed(match.log.plays.items()):
        if number == 1 or number in match.log.void:
            continue
        key = keys[number - 1]
        several = undone[key] or play.type in forms.pages.undone_together
        if key and several and found and found[-1].key == key:
            found[-1].numbers.insert(0, number)
        else:
            found.append(Tap(key, [number], []))
    return [one for tap in found for one in _split(tap, undone[tap.key] if tap.key else 0)]


def _split(tap: Tap, undone: int) -> list[Tap]:
    if not undone:
        return [tap]
    if len(tap.numbers) > undone:
        return [Tap(tap.key, tap.numbers[:-undone], tap.numbers[-undone:])]
    return [Tap(None, [number], []) for number in reversed(tap.numbers)]
