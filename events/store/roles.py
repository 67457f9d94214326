"""What a recorder may do."""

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
