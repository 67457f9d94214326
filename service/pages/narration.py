"""Each event in a few words."""

from collections.abc import Callable
from typing import Any

from events.match.play import Event, Result, Start, Stop
from events.match.review import Change, Dispute, Remedy, Ruling, Undo
from events.messages import Message, say
from service.http.language import translate
from service.pages.games import PAGES


def told(thing: Event | Change[Any] | Remedy) -> str:
    tell = next((_TELLERS[kind] for kind in type(thing).__mro__ if kind in _TELLERS), None)
    return translate(tell(thing)) if tell else type(thing).__name__


def _result(result: Result) -> Message:
    places = [f"{place}. {p}" for p, place in sorted(result.places.items(), key=lambda p: p[1])]
    return say("Result: {lines}", lines=places or [f"{p} {n}" for p, n in result.scores.items()])


def _change(change: Change[Any]) -> Message:
    if change.with_:
        return say("Event {event} becomes: {what}", event=change.replace, what=told(change.with_))
    if change.event:
        return say(
            "After event {event}: {what}", event=change.insert_after, what=told(change.event)
        )
    if change.through:
        return say("Events {first} to {last} are void", first=change.void, last=change.through)
    return say("Event {event} is void", event=change.void)


def _remedy(remedy: Remedy) -> Message:
    if remedy.adjust:
        return say(
            "{player}'s score changes by {amount}",
            player=remedy.adjust,
            amount=f"{remedy.amount:+}",
        )
    if remedy.places:
        return _result(Result(places=remedy.places))
    return (
        say("{player} forfeits", player=remedy.forfeit)
        if remedy.forfeit
        else say("The match is annulled")
    )


_TELLERS: dict[type, Callable[[Any], Message]] = {
    Start: lambda e: say("{players} sat down", players=e.seated),
    Stop: lambda e: say("Time called"),
    Result: _result,
    Undo: lambda e: say("Event {event} was undone", event=e.event),
    Dispute: lambda e: say("{player} disputed event {event}", player=e.by, event=e.event),
    Ruling: lambda e: say("Ruling: {reason}", reason=e.reason),
    Change: _change,
    Remedy: _remedy,
    **{kind: tell for pages in PAGES for kind, tell in pages.narration.items()},
}
