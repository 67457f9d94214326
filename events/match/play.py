"""The envelope of every event, and the play events that all games share."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any, dataclass_transform

from msgspec import Struct, StructMeta, field

from events.match.roster import Entrant, Named, Player, Roster
from events.match.values import Choice, Milliseconds, Name, Number, Played, Score, Text
from events.messages import say
from events.refusals import Malformed, require_distinct


class _KeywordOnly(StructMeta):
    """A Struct inherits every setting but this one."""

    def __new__(cls, *args: Any, **settings: Any) -> Any:
        return super().__new__(cls, *args, kw_only=True, **settings)


@dataclass_transform(frozen_default=True, kw_only_default=True, field_specifiers=(field,))
class Part(
    Struct, metaclass=_KeywordOnly, frozen=True, forbid_unknown_fields=True, omit_defaults=True
):
    """An event or a piece of one. Defaults are not stored, so a default can never change."""


class Event(Part):
    id: Name | None = None
    at: Milliseconds | None = None
    note: Text | None = None
    irregular: bool = False

    @property
    def type(self) -> str:
        return str(self.__struct_config__.tag)

    def fit(self, roster: Roster) -> None:
        """Raises Malformed if the event cannot belong to a match of these players."""


class Play(Event):
    """Something that happened at the table."""

    @property
    def needs_a_witness(self) -> bool:
        """Says whether it turns on who was quicker or clumsier, which no log can know."""
        return False

    @property
    def suspects(self) -> Sequence[Named]:
        """Lists those whose timed reaction was too quick to be believed."""
        return ()


class Detail(Choice):
    MOVES = "moves"
    SUMMARY = "summary"


class GameName(Name):
    """A game with rules by its own name, any other as it was written."""

    __slots__ = ()


class Start(Play, tag="start"):
    """Event 1. Each game adds its `options`, and one that can be dealt its `deal`."""

    game: GameName
    players: list[Entrant]
    played: Played | None = None
    detail: Detail = Detail.MOVES
    bots: bool = False
    """Whether a bot played. Only the first start decides that, and no ruling changes it."""

    def __post_init__(self) -> None:
        require_distinct(self.seated, "players")

    @property
    def seated(self) -> list[Player]:
        return [entrant.player for entrant in self.players]

    @property
    def takes_sides(self) -> bool:
        """Says whether its game can be played in sides, and can be lost by everybody."""
        return hasattr(self, "sides")

    @property
    def given_sides(self) -> Sequence[Sequence[Player]]:
        """Lists the sides, or none where each plays for themselves."""
        return getattr(self, "sides", ())

    @property
    def rivals(self) -> Sequence[Sequence[Player]]:
        """Lists those who play against each other: the sides, or else each player alone."""
        return self.given_sides or [[player] for player in self.seated]

    @property
    def is_cooperative(self) -> bool:
        return len(self.given_sides) == 1

    def side_of(self, player: Player) -> int | None:
        """Numbers the sides from 1."""
        return next((n for n, side in enumerate(self.given_sides, 1) if player in side), None)

    @property
    def hands(self) -> tuple[str, ...]:
        """Gives the names of each player's seats, where a player has several."""
        return ()

    @property
    def commitment(self) -> str | None:
        """Gives the hash of the seed, if the match was dealt."""
        return getattr(self, "deal", None)


class Gap(Play, tag="gap"):
    """Moves were missed from here on, so the match goes on as a summary."""


class Stop(Play, tag="stop"):
    """The match ends as it stands."""


class Result(Play, tag="result"):
    """What the table reported."""

    places: dict[Player, Number] = {}
    scores: dict[Player, Score] = {}
    unplaced: list[Player] = []
    lost: bool = False
    """Whether nobody won."""

    def __post_init__(self) -> None:
        if self.lost and self.places:
            raise Malformed("Where nobody won, there are no places. Give one or the other.", "lost")
        if not (self.places or self.scores or self.lost):
            raise Malformed(
                "A result needs places or scores. Add one of them.",
                on_a_page=say("Give the places, or the scores."),
            )
        require_distinct([*self.places, *self.unplaced], "unplaced")

    def fit(self, roster: Roster) -> None:
        require_places_from_the_top(self.places, set(roster.players) - set(self.unplaced))


def require_places_from_the_top(places: Mapping[Player, int], field: Collection[Player]) -> None:
    if all(player in places for player in field):
        return
    for ahead, place in enumerate(sorted(places.values())):
        if place > ahead + 1:
            raise Malformed(
                "Nobody has place {place}. Add that player: only the last may be left out.",
                "places",
                place=ahead + 1,
            )
