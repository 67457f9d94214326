"""Speedy Pickers' events and options."""

from typing import Annotated

from msgspec import Meta

from events.games.speedy_pickers.cards import Auction, Face
from events.games.speedy_pickers.tiles import Spot, Tile, TileCounts
from events.match.play import Part, Play, Start
from events.match.roster import Player, Roster
from events.match.values import Choice, Hex, Milliseconds, Word
from events.refusals import Malformed, require_distinct


class Mode(Choice):
    INTERN = "intern", "인턴"
    EMPLOYEE = "employee", "사원"
    MANAGER = "manager", "관리자"


class Options(Part):
    mode: Mode = Mode.EMPLOYEE
    seconds: Annotated[int, Meta(ge=1, le=3600)] = 90


class PickersStart(Start):
    """Begins a match of Speedy Pickers."""

    options: Options = Options()
    deal: Hex | None = None


class Round(Play, tag="round"):
    """Begins a round, and adds these tiles and cards to the table."""

    tiles: list[Tile]
    cards: list[Face] = []
    pictures: dict[Player, Annotated[int, Meta(ge=1, le=8)]] | None = None

    def __post_init__(self) -> None:
        require_distinct(self.tiles, "tiles")
        require_distinct((card.id for card in self.cards), "cards")

    def fit(self, roster: Roster) -> None:
        if self.pictures is not None and len(self.pictures) < len(roster.players):
            missing = [player for player in roster.players if player not in self.pictures]
            raise Malformed(
                "There is no picture for {players}. Give everyone's.", "pictures", players=missing
            )


class Special(Play, tag="special"):
    """Uses an online card's power, with the fields that the power takes."""

    player: Player
    card: Word
    tile: Tile | None = None
    target: Player | None = None
    tiles_out: list[Tile] = []
    cards_out: list[Word] = []
    tiles_in: list[Tile] = []
    cards_in: list[Face] = []

    def __post_init__(self) -> None:
        require_distinct(self.tiles_out, "tiles_out")
        require_distinct(self.cards_out, "cards_out")
        require_distinct(self.tiles_in, "tiles_in")
        require_distinct((card.id for card in self.cards_in), "cards_in")


class Search(Play, tag="search"):
    """The timer starts."""


class Claim(Play, tag="claim"):
    """A player takes a tile from the table or a reserve."""

    player: Player
    tile: Tile
    spot: Spot | None = None
    ms: Milliseconds | None = None

    @property
    def needs_a_witness(self) -> bool:
        return True


class Move(Play, tag="move"):
    """Moves the marker of a tile claimed this round."""

    player: Player
    tile: Tile
    spot: Spot


class Done(Play, tag="done"):
    """A player takes the lowest free order token."""

    player: Player

    @property
    def needs_a_witness(self) -> bool:
        return True


class TimeUp(Play, tag="time_up"):
    """The timer ran out."""


class Discard(Play, tag="discard"):
    """Held tiles go back to the bag."""

    player: Player
    tiles: list[Tile]

    def __post_init__(self) -> None:
        require_distinct(self.tiles, "tiles")


class Check(Play, tag="check"):
    """Each player has checked the neighbour to their left."""

    wrong: list[Tile] = []

    def __post_init__(self) -> None:
        require_distinct(self.wrong, "wrong")


class Trade(Play, tag="trade"):
    """Sells held tiles for a card on the table."""

    player: Player
    card: Word
    tiles: list[Tile]
    refill: Auction | None = None
    double: bool = False

    def __post_init__(self) -> None:
        require_distinct(self.tiles, "tiles")


class Pass(Play, tag="pass"):
    """A player is out of trading for this round."""

    player: Player


class Sheet(Play, tag="sheet"):
    """What lies in front of a player at the end, sold tiles included."""

    player: Player
    tiles: TileCounts
    cards: list[Face] = []
