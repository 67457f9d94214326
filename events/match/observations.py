"""What a game notes of a match for the fair-play check. Players go by their index."""

from typing import NamedTuple


class HumanLimits(NamedTuple):
    """In milliseconds. A person is seldom under `quick`, and hardly ever under `too_quick`."""

    quick: int
    too_quick: int


class Timed(NamedTuple):
    """How long a player took to react, or to find something."""

    event: int
    player: int
    ms: int
    rivals: tuple[int, ...] = ()
    """Those whom they faced, if it was a duel."""
    or_more: bool = False
    """Whether they had not grabbed by then."""


class Duel(NamedTuple):
    """A duel that nobody timed."""

    event: int
    player: int
    """Who won it."""
    loser: int


class Fouled(NamedTuple):
    event: int
    player: int


class Choice(NamedTuple):
    """A player could take the best card, and so could their `rivals` after them."""

    event: int
    player: int
    rivals: tuple[int, ...]
    left: bool
    taker: int | None = None
    """Who then took the card that was left."""


Observation = Timed | Duel | Fouled | Choice
