"""Who records an event, and what they may do."""

from dataclasses import dataclass
from enum import StrEnum


class Role(StrEnum):
    """A rank in a club, which includes those before it."""

    VIEWER = "viewer"
    SCORER = "scorer"
    REFEREE = "referee"
    ORGANISER = "organiser"

    def includes(self, other: "Role") -> bool:
        return _RANKS[self] >= _RANKS[other]


DEALER = "dealer"
"""The recorder of what is dealt. No token can have this id."""

CONSOLE = "console"
"""The recorder of what a command does."""

_RANKS = {role: rank for rank, role in enumerate(Role)}


@dataclass(frozen=True, slots=True)
class Recorder:
    """Who is writing to which club's log."""

    id: str
    club_id: str
    role: Role
    player: str | None = None
    """The person whose own phone it is."""
    has_only_a_slip: bool = False
    """Whether it is the code of one table, which any of its players can scan."""
    seats: frozenset[tuple[str, int]] | None = None
    """For a seat's link at a dealt table, each match and player's index that it speaks for."""
    with_phones: frozenset[str] = frozenset()
    """For a member, the people whose phones are signed in, and who could dispute a result."""

    @property
    def is_only_a_player(self) -> bool:
        """Says whether they may record their own matches, and speak for themselves, and no more."""
        return bool(self.player) and not self.role.includes(Role.SCORER)


def console_of(club_id: str) -> Recorder:
    # Whoever can run a command on the data is the club's organiser.
    return Recorder(CONSOLE, club_id, Role.ORGANISER)


def dealer_in(club_id: str) -> Recorder:
    """Gives the dealer a referee's role, which it needs to annul a match that all have left."""
    return Recorder(DEALER, club_id, Role.REFEREE)
