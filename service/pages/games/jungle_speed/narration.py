"""Each move of Jungle Speed in a few words."""

from collections.abc import Callable
from operator import itemgetter
from typing import Any

from events.games.jungle_speed.moves import (
    Call,
    Claim,
    Flip,
    FlipAll,
    Foul,
    Knock,
    Recount,
    turned_by,
)
from events.match.match import Match
from events.messages import Message, say
from service.pages.games.jungle_speed.drawing import (
    card_name,
    colour_name,
    dealt_card_names,
    shape_name,
)


def _timed_grab(claim: Claim) -> Message:
    times = [
        say("{player} {ms} ms, which is suspect", player=seat, ms=ms)
        if seat in claim.suspects
        else f"{seat} {ms} ms"
        for seat, ms in sorted(claim.times.items(), key=itemgetter(1))
    ]
    return say("{what} ({times})", what=_grab(claim), times=times) if times else _grab(claim)


def _grab(claim: Claim) -> Message:
    player = claim.player or claim.best_hand
    if player is None:
        return say("Several hands were level on the totem")
    if claim.against:
        return say("{player} won a duel against {others}", player=player, others=claim.against)
    if claim.call is Call.INWARD:
        return say("{player} won the race", player=player)
    if claim.call is Call.WRONG:
        return say("{player} grabbed the totem wrongly", player=player)
    return say("{player} took the totem", player=player)


NARRATION: dict[type, Callable[[Any], Message]] = {
    Flip: lambda e: say("{player} turned {card}", player=e.player, card=card_name(e.card)),
    FlipAll: lambda e: say(
        "Everyone turned a card: {cards}", cards=[f"{p} {card_name(c)}" for p, c in e.cards.items()]
    ),
    Claim: _timed_grab,
    Knock: lambda e: (
        say("{player} knocked the totem over", player=e.player) if e.player else say("Totem fell")
    ),
    Foul: lambda e: say("{player} fouled", player=e.player),
    Recount: lambda e: say(
        "The cards were counted: {counts}",
        counts=[f"{seat} {own.draw}+{own.face_up}" for seat, own in e.piles.items()],
    ),
}


def card_names(match: Match) -> dict[str, str]:
    """Names the dealer's cards, and each card that was turned with its shape and its colour."""
    names = dealt_card_names()
    for card in {card for _, play in match.log.in_order() for card in turned_by(play).values()}:
        names |= {card: card_name(card), card.shape: shape_name(card.shape)}
        names[card.colour] = colour_name(card.colour)
    return names


def plea(play: Any) -> Message | None:
    if isinstance(play, Claim) and play.call is not Call.WRONG:
        return say("I was first")
    blames = isinstance(play, Claim | Foul | Knock) and play.player
    return say("That was no foul of mine") if blames else None
