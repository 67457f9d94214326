"""A league's sources. Each is one sheet or export, in the versions that were imported."""

from typing import NamedTuple

from events.club.events import Imported
from events.club.state import ClubState
from events.match.values import fold


class Source(NamedTuple):
    versions: tuple[Imported, ...]
    """The latest comes last."""

    @property
    def id(self) -> str:
        return self.versions[0].id

    @property
    def name(self) -> str:
        return str(self.versions[-1].name)

    def was_called(self, name: str) -> bool:
        return any(fold(one.name) == fold(name) for one in self.versions)

    def has(self, import_id: str) -> bool:
        return any(one.id == import_id for one in self.versions)


def sources_of(club: ClubState, league_id: str | None) -> list[Source]:
    """Lists them with the latest last. An import that was for every league is each one's."""
    sources: list[Source] = []
    for one in (one for one in club.imports.values() if one.league in (league_id, None)):
        if one.replaces is None:
            earlier = [source for source in sources if source.was_called(one.name)]
        else:
            earlier = [source for source in sources if any(map(source.has, one.replaces))]
        sources = [source for source in sources if all(source is not e for e in earlier)]
        sources.append(Source((*(v for source in earlier for v in source.versions), one)))
    return sources
