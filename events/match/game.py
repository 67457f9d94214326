"""What a game must provide: its rules, and all else that is known without a page."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Any

from events.match.deal import Deal, Seed
from events.match.observations import HumanLimits, Observation
from events.match.play import Detail, Play, Start
from events.match.roster import Player, Roster
from events.match.rules import DETAIL, Impossible, Notes, Rule
from events.messages import Json, Message


@dataclass(frozen=True, slots=True)
class Standing:
    """How a player stands: by tier, then score, then tie-break. Lower tiers are better."""

    player: Player
    score: Decimal | int | None
    tier: int = 0
    by_score: bool = True
    tie_break: int = 0


@dataclass(frozen=True, slots=True)
class Bonus:
    """One bonus, with the tiles and cards that earned it."""

    player: Player
    card: str
    kind: str
    times: int
    each: int
    tiles: Sequence[str]
    cards: Sequence[str]
    working: Message

    @property
    def amount(self) -> int:
        return self.times * self.each


class Table(ABC):
    """One match's state. Only `play` and `end` change it."""

    ended = False
    lowest_wins = False

    @abstractmethod
    def play(self, event: Play) -> "Table | None":
        """Applies a game event and notes what is irregular, or raises Impossible.

        Where the event brings a summary back to every move, it returns the table that takes over.
        """

    def after_a_gap(self) -> "Table":
        """Gives the table that takes over when moves have been missed."""
        return ReportedTable(self.lowest_wins)

    def as_they_say(self, event: Play, player: Player) -> Sequence[Play] | None:
        """Says what a player who disputes the next event must mean, if that is clear."""
        return None

    def end(self) -> None:
        self.ended = True

    def standings(self) -> list[Standing] | None:
        """Gives the log's own result so far, or None where only a reported result can rank."""
        return None

    def tallies(self, player: Player) -> dict[str, Any]:
        """Gives the game's own columns of the scoreboard."""
        return {}

    def counted(self, player: Player) -> dict[str, int]:
        """Gives the tallies that someone counted. A page leaves the others blank."""
        return {name: n for name, n in self.tallies(player).items() if isinstance(n, int)}

    def reactions(self, player: Player) -> list[int]:
        """Lists the reactions that a device timed, in milliseconds."""
        return []

    def bonuses(self) -> list[Bonus]:
        return []

    def view(self) -> dict[str, Any]:
        return {}


class ReportedTable(Table):
    """Takes no moves, so only a reported result can rank."""

    def __init__(self, lowest_wins: bool) -> None:
        self.lowest_wins = lowest_wins

    def play(self, event: Play) -> None:
        raise not_at_this_detail(event, Detail.SUMMARY)


def not_at_this_detail(event: Play, detail: str) -> Impossible:
    return DETAIL.refuse(
        "a {type} was logged in a match whose detail is {detail}", type=event.type, detail=detail
    )


@dataclass(frozen=True, slots=True)
class Catalogue:
    """What a club types once for a game, so that a scorer can pick it from a list."""

    kind: str
    """It is stored with each item, so it is the game's alone and never changes."""
    plural: str
    """Its field in the API."""
    face: Any = None
    """The type of an item, which has an `id`. None where an item is only a name."""


@dataclass(frozen=True, eq=False)
class Game:
    name: str
    title: str
    korean: str
    players: range
    start: type[Start]
    moves: tuple[type[Play], ...]
    set_up: Callable[[Any, Roster, Notes], Table]
    """Takes this game's own kind of `start`."""
    rules: Sequence[Rule] = ()
    lowest_wins: bool = False
    a_draw_is_a_win: bool = False
    score: str = "Score"
    """What its score is called."""
    hands: Callable[[Mapping[str, object]], tuple[str, ...]] = field(default=lambda options: ())
    """Each player's seats, from the options as written: seats are needed to read the rest."""
    words: Mapping[str, Message] = field(default_factory=dict)
    """What a page calls its name, its events, its options and its scoreboard's columns."""
    word_parameters: Collection[str] = ()
    """The parameters of its rules' messages that hold one of those words."""
    catalogue: Catalogue | None = None
    simulator: Callable[[Any, Sequence[str]], Iterator[Json]] | None = None
    """Takes a seeded Random and the players. It yields the start's own fields, then each move."""
    seating_options: Collection[str] = ()
    """Options that name a seat. In a tournament, the seating decides those."""
    full_table_options: Collection[str] = ()
    """Options for a table of one size. A tournament's smaller tables play without them."""
    boardgamegeek_id: str | None = None
    deal: Callable[[Seed, Any], Deal] | None = None
    """Takes this game's own table, before the first move."""
    observe: Callable[[Iterable[tuple[int, Play, Any]]], Iterable[Observation]] | None = None
    """Takes each play with its number, and this game's own table just before it."""
    human_limits: HumanLimits | None = None
    study: Callable[[Iterable[tuple[int, Play, Any]], Any], Any] | None = None
    """Takes what `observe` does, and the last table. Its answer is shared, and must not change."""

    def is_drawn(self, places: Collection[int | None]) -> bool:
        """Says whether these places, one for each side, are a draw and so no win for anyone."""
        return len(places) > 1 and set(places) == {1} and not self.a_draw_is_a_win
