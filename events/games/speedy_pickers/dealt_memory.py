"""What the dealer of Speedy Pickers remembers beside the log."""

from msgspec import Struct


class Sent(Struct):
    """A marker, or with no tile a reach for a token, that waits for any quicker one."""

    at: int
    player: int
    tile: str | None = None
    spot: str | None = None


class Memory(Struct):
    """Players go by index."""

    search: tuple[int, int] = (0, 0)
    """The event and the moment at which the search began."""
    sent: list[Sent] = []
    last_find: dict[int, int] = {}
    skipped: list[int] = []
    """Those who keep their powers this round."""
    skipped_at: int = 0
    looked: list[int] = []
    """Those who have seen this round's tiles and cards, and are ready to search."""
    looked_at: int = 0
    no_double_after: int = 0
    wrong: list[tuple[int, str, str]] = []
    """Each wrong find of the latest check: its finder, its tile, and where its marker lay."""
    moved: dict[int, int] = {}
    """How often each has moved a marker in this search."""
