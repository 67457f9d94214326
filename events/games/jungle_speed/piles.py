"""Piles of cards, and what the audit knows of the cards in them."""

from collections.abc import Iterable
from dataclasses import dataclass
from operator import attrgetter

from events.games.jungle_speed.cards import Card
from events.match.roster import Seat
from events.messages import Message, say


class Pile:
    __slots__ = ("hidden", "known", "owner", "size", "specials", "top")

    def __init__(self, size: int = 0, owner: Seat | None = None, hidden: bool = False) -> None:
        self.size = size
        self.owner = owner
        self.hidden = hidden
        self.top: Card | None = None
        self.known: set[Card] = set()
        """The shape cards last seen to go here."""
        self.specials = 0
        """The special cards seen to lie here. In a draw pile they are unknown again."""

    def name(self) -> Message:
        if self.owner is None:
            return say("the pot")
        if self.hidden:
            return say("{player}'s draw pile", player=self.owner)
        return say("{player}'s face-up pile", player=self.owner)

    def clear(self) -> None:
        self.size = self.specials = 0
        self.top = None
        self.known.clear()

    def move_to(self, other: "Pile") -> None:
        other.size += self.size
        other.known |= self.known
        if not other.hidden:
            other.specials += self.specials
        self.clear()


@dataclass(slots=True)
class Tally:
    flips: int = 0
    duels_won: int = 0
    duels_lost: int = 0
    fouls: int = 0


def add_up(tallies: Iterable[Tally]) -> dict[str, int]:
    columns = zip(*map(attrgetter(*Tally.__slots__), tallies), strict=True)
    return dict(zip(Tally.__slots__, map(sum, columns), strict=True))


class Place:
    """A seat with its cards."""

    __slots__ = ("draw", "face_up", "left", "out", "seat", "tally")
    left: "Place"
    """The next place clockwise."""

    def __init__(self, seat: Seat, cards: int) -> None:
        self.seat = seat
        self.draw = Pile(cards, seat, hidden=True)
        self.face_up = Pile(0, seat)
        self.out = 0
        """1 for those who went out first, 2 for the next, and 0 while in play."""
        self.tally = Tally()

    def __str__(self) -> str:
        return self.seat.label

    @property
    def cards(self) -> int:
        return self.draw.size + self.face_up.size
