"""Speedy Pickers' rules, and the checks that every phase needs. The others are with their phase."""

from collections.abc import Collection, Iterable

from events.games.speedy_pickers.cards import Face
from events.games.speedy_pickers.layout import Deck, Layout, Phase
from events.games.speedy_pickers.tiles import Tile
from events.match.play import Play
from events.match.rules import impossible, irregular
from events.messages import Message

PHASE = impossible("sp.phase", "Each of the five rounds runs prepare, search, check and trade.")
CARD = impossible("sp.card", "A card is revealed once, and used from where it lies.")
TILE = impossible("sp.tile", "Each tile lies in one place.")
REVEAL = irregular("sp.reveal", "The table is filled to the size set by the mode and the players.")
PICTURE = irregular("sp.picture", "Each round, every player gets a new picture from the right.")
USED = irregular("sp.used", "An online card's power works once.")
ORDER = irregular("sp.order", "Powers are used in the order of the last round's tokens.")
REPEAT = irregular("sp.repeat", "One power applies to one player once a round.")
TARGET = irregular("sp.target", "A target is another player, and the box has four cloths.")
SWAP = irregular("sp.swap", "A swap changes one to four tiles and cards, like for like.")
LATE = irregular("sp.late", "A player's search ends with their token or with the timer.")
MARKERS = irregular("sp.markers", "A player has three markers a round, and one more by focus.")
RESERVED = irregular("sp.reserved", "Only its owner may find a reserved tile.")
CHECK = irregular("sp.check", "A find is wrong exactly when its marker is not on the item.")
CAP = irregular("sp.cap", "After the search, a player with more tiles discards down to five.")
PENALTY = irregular("sp.penalty", "A wrong find costs the first lap of trading.")
TURN = irregular("sp.turn", "Trading goes in token order until all have passed.")
DOUBLE = irregular("sp.double", "An armed double deal allows a second card in the same turn.")
PAYMENT = irregular("sp.payment", "A deal costs its needs, an auction three of one category.")
SHEET = irregular("sp.sheet", "A player's tiles pay for their cards, with at most five over.")

ALL = (
    *(PHASE, CARD, TILE, REVEAL, PICTURE, USED, ORDER, REPEAT, TARGET, SWAP),
    *(LATE, MARKERS, RESERVED, CHECK, CAP, PENALTY, TURN, DOUBLE, PAYMENT, SHEET),
)


def require_phase(layout: Layout, event: Play, *phases: Phase) -> None:
    if layout.phase not in phases:
        raise PHASE.refuse(
            "a {type} was logged in the {phase} phase", type=event.type, phase=layout.phase
        )


def require_no_intern(layout: Layout, event: Play) -> None:
    if layout.intern:
        raise PHASE.refuse("intern mode has no {type}", type=event.type)


def require_new_cards(layout: Layout, cards: Iterable[Face]) -> None:
    for card in cards:
        if card.id in layout.revealed:
            raise CARD.refuse(
                "card {card} was already revealed at event {event}",
                card=card.id,
                event=layout.revealed[card.id],
            )


def require_on_the_table(layout: Layout, card: str) -> Face:
    if card not in layout.cards:
        raise CARD.refuse("card {card} is not on the table", card=card)
    return layout.cards[card]


def require_tiles(
    layout: Layout, tiles: Iterable[Tile], among: Collection[Tile], where: Message
) -> None:
    for tile in tiles:
        if tile not in among:
            raise TILE.refuse(
                "{tile} is not {where}: {whereabouts}",
                tile=tile,
                where=where,
                whereabouts=layout.whereabouts(tile),
            )


def require_in_the_bag(layout: Layout, tiles: Iterable[Tile]) -> None:
    for tile in tiles:
        if tile in layout.out_of_the_bag:
            raise TILE.refuse(
                "{tile} was drawn from the bag, but {whereabouts}",
                tile=tile,
                whereabouts=layout.whereabouts(tile),
            )


def check_row(layout: Layout, deck: Deck) -> None:
    lying = layout.count(deck, layout.cards.values())
    if lying > deck.row or (lying < deck.row and not deck.spent):
        layout.notes.flag(
            REVEAL,
            "the table has {count} {things}, and should have {full}",
            count=lying,
            things=deck.name,
            full=deck.row,
        )
