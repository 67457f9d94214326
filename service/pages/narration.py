"""Each event in a few words."""

from collections.abc import Callable
from typing import Any

from events.games.jungle_speed import moves as jungle
from events.games.speedy_pickers import moves as pickers
from events.match.play import Event, Result, Start, Stop
from events.match.review import Change, Dispute, Remedy, Ruling, Undo
from events.messages import Message, say
from service.language import translate
from service.pages.drawing import card_name, tile_name


def told(thing: Event | Change[Any] | Remedy) -> str:
    tell = next((_TELLERS[kind] for kind in type(thing).__mro__ if kind in _TELLERS), None)
    return translate(tell(thing)) if tell else type(thing).__name__


def _grab(claim: jungle.Claim) -> Message:
    player = claim.player or claim.best_hand
    if player is None:
        return say("Several hands were level on the totem")
    if claim.against:
        return say("{player} won a duel against {others}", player=player, others=claim.against)
    if claim.call is jungle.Call.INWARD:
        return say("{player} won the race", player=player)
    if claim.call is jungle.Call.WRONG:
        return say("{player} grabbed the totem wrongly", player=player)
    return say("{player} took the totem", player=player)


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


def _tiles(tiles: list[Any]) -> list[str]:
    return list(map(tile_name, tiles))


_TELLERS: dict[type, Callable[[Any], Message]] = {
    Start: lambda e: say("{players} sat down", players=e.seated),
    Stop: lambda e: say("Time called"),
    Result: _result,
    Undo: lambda e: say("Event {event} was undone", event=e.event),
    Dispute: lambda e: say("{player} disputed event {event}", player=e.by, event=e.event),
    Ruling: lambda e: say("Ruling: {reason}", reason=e.reason),
    Change: _change,
    Remedy: _remedy,
    jungle.Flip: lambda e: say("{player} turned {card}", player=e.player, card=card_name(e.card)),
    jungle.FlipAll: lambda e: say(
        "Everyone turned a card: {cards}", cards=[f"{p} {card_name(c)}" for p, c in e.cards.items()]
    ),
    jungle.Claim: _grab,
    jungle.Knock: lambda e: (
        say("{player} knocked the totem over", player=e.player) if e.player else say("Totem fell")
    ),
    jungle.Foul: lambda e: say("{player} fouled", player=e.player),
    pickers.Round: lambda e: say(
        "A round began, with {tiles} new tiles and {cards} new cards",
        tiles=len(e.tiles),
        cards=len(e.cards),
    ),
    pickers.Special: lambda e: say(
        "{player} used the power of {card}", player=e.player, card=e.card
    ),
    pickers.Search: lambda e: say("The search began"),
    pickers.Claim: lambda e: say("{player} found {tile}", player=e.player, tile=tile_name(e.tile)),
    pickers.Move: lambda e: say(
        "{player} moved the marker of {tile}", player=e.player, tile=tile_name(e.tile)
    ),
    pickers.Done: lambda e: say("{player} took an order token", player=e.player),
    pickers.TimeUp: lambda e: say("Time is up"),
    pickers.Discard: lambda e: say(
        "{player} discarded {tiles}", player=e.player, tiles=_tiles(e.tiles)
    ),
    pickers.Check: lambda e: (
        say("Checked, and found wrong: {tiles}", tiles=_tiles(e.wrong))
        if e.wrong
        else say("Checked: all right")
    ),
    pickers.Trade: lambda e: say(
        "{player} sold {tiles} for card {card}", player=e.player, tiles=_tiles(e.tiles), card=e.card
    ),
    pickers.Pass: lambda e: say("{player} passed", player=e.player),
    pickers.Sheet: lambda e: say("{player} handed in a score sheet", player=e.player),
}
