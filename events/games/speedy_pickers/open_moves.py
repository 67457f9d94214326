"""The moves that a seat can make at a dealt table of Speedy Pickers."""

from collections.abc import Iterator, Sequence

from events.dealing.dealer import Move
from events.games.speedy_pickers import offers
from events.games.speedy_pickers.cards import Online, Power
from events.games.speedy_pickers.layout import MOST_HELD, Layout
from events.games.speedy_pickers.powers import CLOTHS
from events.games.speedy_pickers.tiles import Tile
from events.match.roster import Player
from events.match.values import Word


class Use(Move, tag="special"):
    """Uses a power. A swap may name any one to four things on the table."""

    card: Word
    tile: Tile | None = None
    target: Player | None = None
    tiles_out: list[Tile] = []
    cards_out: list[Word] = []


class Skip(Move, tag="skip"):
    """Keeps the remaining powers, or a double deal, for later."""


class Mark(Move, tag="claim"):
    """Lays or moves a tile's marker. `spot` may be any item that the picture shows."""

    tile: Tile
    spot: Tile


class TakeAToken(Move, tag="done"):
    """Ends this player's search."""


class PutBack(Move, tag="discard"):
    """A discard. Any tiles will do that leave five."""

    tiles: list[Tile]


class Sell(Move, tag="trade"):
    """A sale. Any held tiles will do that pay for the card."""

    card: Word
    tiles: list[Tile]


class StopTrading(Move, tag="pass"):
    """The end of a player's trading, for this round."""


def powers(layout: Layout, player: Player) -> list[Move]:
    own = (card for user, card in offers.unused_powers(layout) if user is player)
    return [use for card in own for use in _uses(layout, player, card)]


def _uses(layout: Layout, player: Player, card: Online) -> Iterator[Use]:
    applied = [to for _, power, to in layout.now.powers if power is card.power]
    tiles = sorted(layout.tiles)
    match card.power:
        case Power.SWAP:
            yield from (Use(player=player, card=card.id, tiles_out=[tile]) for tile in tiles)
            yield from (
                Use(player=player, card=card.id, cards_out=[c.id]) for c in layout.cards.values()
            )
        case Power.RESERVE if player not in applied:
            yield from (Use(player=player, card=card.id, tile=tile) for tile in tiles)
        case Power.FOCUS | Power.DOUBLE if player not in applied:
            yield Use(player=player, card=card.id)
        case Power.CLOTH if len(applied) >= CLOTHS:
            return
        case Power.CLOTH | Power.UPSIDE_DOWN | Power.STAND:
            others = (other for other in layout.pickers if other not in (player, *applied))
            yield from (Use(player=player, card=card.id, target=other) for other in others)


def sought(layout: Layout, player: Player) -> list[Tile]:
    """Lists the tiles that the player could claim now."""
    if player not in offers.still_searching(layout):
        return []
    return sorted(layout.pickers[player].reserved) + sorted(layout.tiles)


def marked(layout: Layout, player: Player) -> list[Tile]:
    return [tile for tile in layout.now.spots if tile in layout.pickers[player].held]


def markable(layout: Layout, player: Player) -> list[Tile]:
    if layout.now.time_up or player in layout.now.tokens:
        return []
    return sought(layout, player) + marked(layout, player)


def searching(layout: Layout, player: Player, in_sight: Sequence[Tile]) -> list[Move]:
    # A tile whose item lies under the cloth can be marked too, but only wrongly.
    marks = [
        Mark(player=player, tile=tile, spot=tile if tile in in_sight else in_sight[0])
        for tile in markable(layout, player)
    ]
    may_stop = not (layout.intern or player in layout.now.tokens)
    return [*marks, *[TakeAToken(player=player)] * may_stop]


def discards(layout: Layout, player: Player) -> list[Move]:
    held = sorted(layout.pickers[player].held)
    return [PutBack(player=player, tiles=held[MOST_HELD:])] * (len(held) > MOST_HELD)


def sales(layout: Layout, player: Player) -> list[Move]:
    """Lists a player's sales, the best paid first."""
    ways = sorted(offers.affordable(layout, player), key=lambda way: -way[0].pays)
    return [Sell(player=player, card=card.id, tiles=tiles) for card, tiles in ways]
