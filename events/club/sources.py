"""Which import each match came from, and which imports hold it now."""

from bisect import bisect_right
from collections import defaultdict

from events.club.events import Imported
from events.club.state import ClubState


class Sources:
    """A match that stands in for another comes from where that one came from.

    An import holds the matches that it added, and those that it found in the club. It lets go when
    it is withdrawn, or when a later import drops the match from its league or releases it.
    """

    def __init__(self, club: ClubState) -> None:
        self._club = club
        self._imports = [one for one in club.imports.values() if one.matches]
        self._firsts = [one.first for one in self._imports]
        self._order = {id: order for order, id in enumerate(club.imports)}
        self._dropped: dict[tuple[str | None, str], int] = {}
        self._released = {pair for one in club.imports.values() for pair in one.released}
        self.also: defaultdict[str, list[Imported]] = defaultdict(list)
        for order, one in enumerate(club.imports.values()):
            self._dropped |= {(one.league, match): order for match in one.dropped}
            for match in one.also:
                self.also[match].append(one)

    def of(self, match: str, position: int) -> Imported | None:
        _, began = self._club.lineage(match, position)
        index = bisect_right(self._firsts, began) - 1
        return self._imports[index] if index >= 0 and began <= self._imports[index].last else None

    def holding(self, match: str, position: int) -> list[Imported]:
        source, withdrawn = self.of(match, position), self._club.withdrawn
        if not source or (source.id in withdrawn and source.id not in self._club.sparing):
            return []
        first = self._club.lineage(match, position)[0][-1]
        live = (one for one in (source, *self.also.get(first, ())) if one.id not in withdrawn)
        kept = (one for one in live if (one.id, first) not in self._released)
        return [one for one in kept if not self._dropped_since(one, one.league, first)]

    def offers(self, league_id: str, match: str, position: int, of_any: bool = False) -> bool:
        """Says whether an import holds it for this league or for every league, or else `of_any`."""
        first = self._club.lineage(match, position)[0][-1]
        return any(
            (of_any or one.league in (None, league_id))
            and not self._dropped_since(one, league_id, first)
            for one in self.holding(match, position)
        )

    def is_withdrawn(self, match: str, position: int) -> bool:
        source = self.of(match, position)
        return bool(
            source and source.id in self._club.withdrawn and not self.holding(match, position)
        )

    def _dropped_since(self, one: Imported, league_id: str | None, match: str) -> bool:
        return self._dropped.get((league_id, match), -1) > self._order[one.id]
