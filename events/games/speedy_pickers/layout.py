"""What lies on the table and in front of each player."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import StrEnum

from events.games.speedy_pickers.cards import AUCTIONS, DEALS, Auction, Face, Power
from events.games.speedy_pickers.moves import Mode, PickersStart
from events.games.speedy_pickers.scoring import Haul
from events.games.speedy_pickers.tiles import Category, Tile
from events.match.roster import Player
from events.match.rules import Notes
from events.messages import Message, say

ROUNDS = 5
MOST_HELD = 5


class Phase(StrEnum):
    IDLE = "idle"
    PREPARE = "prepare"
    SEARCH = "search"
    TRADE = "trade"
    OVER = "over"


@dataclass(eq=False, slots=True)
class Picker:
    player: Player
    held: set[Tile] = field(default_factory=set)
    sold: set[Tile] = field(default_factory=set)
    reserved: set[Tile] = field(default_factory=set)
    cards: dict[str, Face] = field(default_factory=dict)
    used: dict[str, int] = field(default_factory=dict)
    """The event at which each online card's power was used."""
    extra_markers: int = 0
    double_deals: int = 0

    def haul(self) -> Haul:
        tiles: dict[Category, list[str]] = defaultdict(list)
        for tile in sorted(self.held | self.sold):
            tiles[tile.category].append(tile)
        return Haul(self.player, tiles, list(self.cards.values()))


@dataclass(slots=True)
class ThisRound:
    """All that is forgotten when the next round begins."""

    last_tokens: list[Player] = field(default_factory=list)
    tokens: list[Player] = field(default_factory=list)
    powers: list[tuple[Player, Power, Player | None]] = field(default_factory=list)
    """Who used which power, and to whom it applied."""
    claims: list[Player] = field(default_factory=list)
    spots: dict[Tile, str | None] = field(default_factory=dict)
    """The tiles claimed this round and still held."""
    time_up: bool = False
    lap: int = 0
    waiting: list[Player] = field(default_factory=list)
    """Who still has a turn in this lap, in order."""
    penalised: set[Player] = field(default_factory=set)
    passed: set[Player] = field(default_factory=set)
    trading: bool = False
    may_double: Player | None = None
    """Whose own single trade came just before."""


@dataclass(eq=False, slots=True)
class Deck:
    size: int
    row: int
    """How many of its cards lie on a full table."""
    name: Message
    revealed: int = 0

    @property
    def spent(self) -> bool:
        return self.revealed >= self.size


class Layout:
    def __init__(self, start: PickersStart, notes: Notes) -> None:
        self.notes = notes
        self.mode = start.options.mode
        self.intern = self.mode is Mode.INTERN
        self.seconds = start.options.seconds
        self.pickers = {player: Picker(player) for player in start.seated}
        players = len(self.pickers)
        self.full_tiles = 3 * players + (not self.intern)
        self.deals = Deck(DEALS, 0 if self.intern else 2 * players, say("deals"))
        self.auctions = Deck(AUCTIONS, 4 if self.mode is Mode.MANAGER else 0, say("auction cards"))

        self.round = 0
        self.phase = Phase.IDLE
        self.over = False
        self.now = ThisRound()
        self.tiles: set[Tile] = set()
        self.cards: dict[str, Face] = {}
        self.out_of_the_bag: set[Tile] = set()
        self.revealed: dict[str, int] = {}
        """The event at which each card was revealed."""
        self.pictures: list[dict[Player, int] | None] = []

    def deck_of(self, card: Face) -> Deck:
        return self.auctions if isinstance(card, Auction) else self.deals

    def count(self, deck: Deck, cards: Iterable[Face]) -> int:
        return list(map(self.deck_of, cards)).count(deck)

    def reveal(self, tiles: Iterable[Tile], cards: Iterable[Face]) -> None:
        self.tiles.update(tiles)
        self.out_of_the_bag |= self.tiles
        for card in cards:
            self.cards[card.id] = card
            self.revealed[card.id] = self.notes.number
            self.deck_of(card).revealed += 1

    def put_back(self, tiles: Iterable[Tile], source: set[Tile]) -> None:
        for tile in list(tiles):
            source.remove(tile)
            self.out_of_the_bag.remove(tile)
            self.now.spots.pop(tile, None)

    def whereabouts(self, tile: Tile) -> Message:
        for picker in self.pickers.values():
            if tile in picker.held:
                return say("{player} holds it", player=picker.player)
            if tile in picker.sold:
                return say("{player} sold it", player=picker.player)
            if tile in picker.reserved:
                return say("{player} reserved it", player=picker.player)
        return say("it is on the table") if tile in self.tiles else say("it is in the bag")

    def end_round(self) -> None:
        self.phase = Phase.IDLE
        self.over = self.round == ROUNDS
