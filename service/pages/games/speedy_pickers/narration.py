"""Each move of Speedy Pickers in a few words."""

from collections.abc import Callable, Mapping
from typing import Any

from events.games.speedy_pickers import moves
from events.match.match import Match
from events.messages import Message, say
from service.pages.games.speedy_pickers.drawing import card_name, face, tile_name
from service.web.language import word


def _tiles(tiles: list[Any]) -> list[str]:
    return list(map(tile_name, tiles))


NARRATION: dict[type, Callable[[Any], Message]] = {
    moves.Round: lambda e: say(
        "A round began, with {tiles} new tiles and {cards} new cards",
        tiles=len(e.tiles),
        cards=len(e.cards),
    ),
    moves.Special: lambda e: say("{player} used the power of {card}", player=e.player, card=e.card),
    moves.Search: lambda e: say("The search began"),
    moves.Claim: lambda e: say("{player} found {tile}", player=e.player, tile=tile_name(e.tile)),
    moves.Move: lambda e: say(
        "{player} moved the marker of {tile}", player=e.player, tile=tile_name(e.tile)
    ),
    moves.Done: lambda e: say("{player} took an order token", player=e.player),
    moves.TimeUp: lambda e: say("Time is up"),
    moves.Discard: lambda e: say(
        "{player} discarded {tiles}", player=e.player, tiles=_tiles(e.tiles)
    ),
    moves.Check: lambda e: (
        say("Checked, and found wrong: {tiles}", tiles=_tiles(e.wrong))
        if e.wrong
        else say("Checked, and every find was right")
    ),
    moves.Trade: lambda e: say(
        "{player} sold {tiles} for {card}", player=e.player, tiles=_tiles(e.tiles), card=e.card
    ),
    moves.Pass: lambda e: say("{player} passed", player=e.player),
    moves.Sheet: lambda e: say("{player} handed in a score sheet", player=e.player),
}


def in_full(play: Any) -> list[str]:
    """Lists a sheet's counts, and each card's face."""
    counts = play.tiles.items() if isinstance(play, moves.Sheet) else ()
    return [f"{word(category)} {count}" for category, count in counts] + [
        _face_in_words(face(card)) for card in _faces_in(play)
    ]


def _faces_in(play: Any) -> list[Any]:
    turned_up = (*getattr(play, "cards", ()), *getattr(play, "cards_in", ()))
    return list(filter(None, [*turned_up, getattr(play, "refill", None)]))


def _face_in_words(card: Mapping[str, Any]) -> str:
    amount = card.get("bonus", {}).get("amount")
    more = [*map(word, card.get("needs", ())), amount and f"+${amount}"]
    return " ".join([card_name(card), *filter(None, more)])


def card_names(match: Match) -> dict[str, str]:
    plays = (*match.events, *(play for _, play in match.log.in_order()))
    return {str(card.id): card_name(card) for play in plays for card in _faces_in(play)}


def plea(play: Any) -> Message | None:
    return say("I was first") if isinstance(play, moves.Claim | moves.Done) else None
