"""Each event in a few words."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

from flask import g

from events.dealing.dealer import AUTOMATIC
from events.dealing.endings import DESERTED, NEVER_CAME, UNPLAYED
from events.match.basis import AGREED, STUCK
from events.match.corrections.options import REASONS, STANDS, WON
from events.match.match import Match
from events.match.play import Event, Gap, Result, Start, Stop
from events.match.review import Change, Dispute, Remedy, Reveal, Ruling, Undo
from events.messages import Message, say
from service.application.installation.demo_evenings import VIDEO_AGREES
from service.pages.games import PAGES, pages_of
from service.web.language import day, translate

AFTER_THE_END = say("Another phone entered this, but the match had already ended.")
TOO_LATE_TO_UNDO = say("The scorer took this back, but too late for an undo.")

_CARD_PARAMETERS = {"card", "cards", "colours", "given", "due", "one", "other"}
"""The rules put a card, a shape or a colour in these, or else a player, who is no text."""

_OWN_REASONS = {
    one.template: one
    for one in (
        say("From the paper slip"),
        say("The seats were mended"),
        say("Left the table"),
        say("No opponent is left"),
        say("Reversed"),
        say("Bye"),
        say("The file was changed"),
        say("A card was mistyped in the catalogue"),
        say("A stretch of play was transcribed"),
        say("I was first"),
        say("That was no foul of mine"),
        *REASONS.values(),
        STANDS,
        WON,
        AUTOMATIC,
        DESERTED,
        NEVER_CAME,
        UNPLAYED,
        AGREED,
        STUCK,
        VIDEO_AGREES,
        AFTER_THE_END,
        TOO_LATE_TO_UNDO,
    )
}


def told(thing: Event | Change[Any] | Remedy, match: Match | None = None) -> str:
    return translate(with_cards_named(_said(thing), match))


def _said(thing: Event | Change[Any] | Remedy) -> Message:
    return next(_TELLERS[kind] for kind in type(thing).__mro__ if kind in _TELLERS)(thing)


def with_cards_named(said: Message, match: Match | None) -> Message:
    """Names each card by its face, where the message has only its id."""

    def named(name: str, value: object) -> object:
        if isinstance(value, Message):
            return with_cards_named(value, match)
        if isinstance(value, list):
            return [named(name, one) for one in value]
        is_a_card = name in _CARD_PARAMETERS and isinstance(value, str)
        return _card_names(match).get(str(value), value) if match and is_a_card else value

    return replace(said, params={name: named(name, one) for name, one in said.params.items()})


def _card_names(match: Match) -> Mapping[str, str]:
    known: dict[Match, Mapping[str, str]] = g.setdefault("card_names", {})
    if match not in known:
        known[match] = pages_of(match.game).card_names(match)
    return known[match]


def reason(ruling: Ruling[Any] | Dispute[Any]) -> str:
    return own_words(ruling.reason)


def own_words(text: str) -> str:
    # The reasons and notes that Tablelog gives by itself are stored in English.
    return translate(_OWN_REASONS[text]) if text in _OWN_REASONS else text


def _start(start: Start) -> Message:
    who = [" & ".join(map(str, side)) for side in start.rivals]
    if start.played:
        return say("{players} sat down on {day}", players=who, day=day(start.played))
    return say("{players} sat down", players=who)


def _result(result: Result) -> Message:
    if result.lost:
        return say(
            "Result: {lines}",
            lines=[say("Nobody won"), *dict.fromkeys(map(str, result.scores.values()))],
        )
    scores = {player: f" ({score})" for player, score in result.scores.items()}
    in_order = sorted(result.places.items(), key=lambda line: line[1])
    places = [f"{place}. {player}{scores.get(player, '')}" for player, place in in_order]
    return say("Result: {lines}", lines=places or [f"{p} {n}" for p, n in result.scores.items()])


def _change(change: Change[Any]) -> Message:
    if change.with_:
        return say("Event {event} becomes: {what}", event=change.replace, what=_said(change.with_))
    if change.event:
        return say(
            "After event {event}: {what}", event=change.insert_after, what=_said(change.event)
        )
    if change.through:
        return say(
            "The play from event {first} to {last} is void", first=change.void, last=change.through
        )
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
    Start: _start,
    Gap: lambda e: say("Moves were missed from here on"),
    Stop: lambda e: say("Time called"),
    Result: _result,
    Undo: lambda e: say("Event {event} was undone", event=e.event),
    Dispute: lambda e: say("{player} disputed event {event}", player=e.by, event=e.event),
    Ruling: lambda e: say("Ruling: {reason}", reason=reason(e)),
    Reveal: lambda e: say("The dealer showed how the cards were shuffled"),
    Change: _change,
    Remedy: _remedy,
    **{kind: tell for pages in PAGES for kind, tell in pages.narration.items()},
}
