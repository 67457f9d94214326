"""Who records an event, and what they may do."""

from dataclasses import dataclass
from enum import StrEnum


class Role(StrEnum):
    """Each includes those before it."""

    VIEWER = "viewer"
    SCORER = "scorer"
    REFEREE = "referee"
    ORGANISER = "organiser"

    def includes(self, other: "Role") -> bool:
        return _RANKS[self] >= _RANKS[other]


_RANKS = {role: rank for rank, role in enumerate(Role)}


@dataclass(frozen=True, slots=True)
class Recorder:
    """Who is writing to which club's log."""

    id: str
    club_id: str
    role: Role


def console_of(club_id: str) -> Recorder:
    """Whoever can run a command on the data is the club's organiser."""
    return Recorder("console", club_id, Role.ORGANISER)
