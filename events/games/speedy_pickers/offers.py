"""What can come next at a table, for a scorer who is guided through the game."""

from collections.abc import Iterator

from events.games.speedy_pickers.cards import AUCTION_PRICE, Auction, Face, Online
from events.games.speedy_pickers.layout import MOST_HELD, Deck, Layout, Picker
from events.games.speedy_pickers.searching import MARKERS
from events.games.speedy_pickers.tiles import Category, Tile
from events.match.roster import Player


def missing_cards(layout: Layout, deck: Deck) -> int:
    missing = deck.row - layout.count(deck, layout.cards.values())
    return max(0, min(missing, deck.size - deck.revealed))


def unused_powers(layout: Layout) -> Iterator[tuple[Player, Online]]:
    for player in layout.now.last_tokens:
        picker = layout.pickers[player]
        for card in picker.cards.values():
            if isinstance(card, Online) and card.id not in picker.used:
                yield player, card


def still_searching(layout: Layout, catching_up: bool = False) -> list[Player]:
    """Lists those who search, or with `catching_up` those who still did when the time ran out."""

    def has_a_marker(picker: Picker) -> bool:
        used = layout.now.claims.count(picker.player)
        return layout.intern or used < MARKERS or picker.extra_markers > 0

    pickers = [] if layout.now.time_up and not catching_up else list(layout.pickers.values())
    return [p.player for p in pickers if p.player not in layout.now.tokens and has_a_marker(p)]


def over_the_cap(layout: Layout) -> list[Picker]:
    """Lists those who must discard before trading begins."""
    pickers = () if layout.now.trading else layout.pickers.values()
    return [picker for picker in pickers if len(picker.held) > MOST_HELD]


def affordable(layout: Layout, player: Player) -> Iterator[tuple[Face, list[Tile]]]:
    """Gives each card that the player can pay for, once for each way of paying."""
    held = sorted(layout.pickers[player].held)
    for card in layout.cards.values():
        prices = (
            [[kind] * AUCTION_PRICE for kind in Category]
            if isinstance(card, Auction)
            else [card.needs]
        )
        for price in prices:
            tiles = [
                tile
                for kind in Category
                for tile in [t for t in held if t.category is kind][: price.count(kind)]
            ]
            if len(tiles) == len(price):
                yield card, tiles


def passing_order(layout: Layout) -> list[Player]:
    """Gives the order in which everyone who is still trading would pass."""
    now = layout.now
    return now.waiting + [p for p in now.tokens if p not in now.passed and p not in now.waiting]
