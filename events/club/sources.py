"""Which import each match came from."""

from bisect import bisect_right

from events.club.events import Imported
from events.club.state import ClubState


class Sources:
    """A match that stands in for another comes from where that one came from."""

    def __init__(self, book: ClubState) -> None:
        self._book = book
        self._imports = [one for one in book.imports.values() if one.matches]
        self._firsts = [one.first for one in self._imports]

    def of(self, match: str, position: int) -> Imported | None:
        _, began = self._book.lineage(match, position)
        index = bisect_right(self._firsts, began) - 1
        return self._imports[index] if index >= 0 and began <= self._imports[index].last else None

    def is_withdrawn(self, match: str, position: int) -> bool:
        source = self.of(match, position)
        return source is not None and source.id in self._book.withdrawn
