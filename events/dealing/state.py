"""What a dealer remembers beside the log. Players go by index, so it holds no name.

Moments are milliseconds on the table's own clock, which stands still while play cannot go on.
"""

from enum import StrEnum
from typing import Any

from msgspec import Struct

MISSES_ALLOWED = 2


class Speed(StrEnum):
    SLOW = "slow"
    STEADY = "steady"
    QUICK = "quick"


class Stage(StrEnum):
    GATHERING = "gathering"
    """The seats are given out, and the players have yet to say that they are ready."""
    PLAYING = "playing"
    OVER = "over"


class Sitter(Struct):
    bot: Speed | None = None
    ready: bool = False
    heard: int = 0
    lag: int = 0
    """The round trip to their device, as the dealer measured it."""
    came: bool = False
    """Whether their seat's link was ever opened."""
    missed: int = 0
    """How many moves in a row the dealer has made for them."""
    moved_at: int = 0
    called_time: int | None = None

    @property
    def is_away(self) -> bool:
        return self.missed >= MISSES_ALLOWED

    @property
    def never_came(self) -> bool:
        return not (self.bot or self.came or self.ready)


class DealerState(Struct):
    sitters: list[Sitter]
    origin: int
    """The real time, in milliseconds since 1970, at which the table's clock showed 0."""
    pace: float = 1
    at_once: bool = False
    """Bots that nobody watches play at their usual pace, on a clock that skips."""
    stage: Stage = Stage.PLAYING
    time: int = 0
    shown: list[tuple[int, int]] = []
    """For each of the latest plays, how many events the match then had, and its moment."""
    taken: dict[str, int] = {}
    """The checksums of the latest moves by their ids, to know a retry by."""
    resting: bool = False
    """Whether the only person at the table has paused the game."""
    is_held: bool = False
    """Whether its match takes no events for now, as in a tournament that is archived."""
    memory: Any = None
    """The game's own."""
