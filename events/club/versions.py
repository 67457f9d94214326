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
    order = {id: number for number, id in enumerate(club.imports)}
    sources: dict[str, list[Imported]] = {}
    went_into: dict[str, str] = {}
    named: dict[str, list[str]] = {}
    for one in (one for one in club.imports.values() if one.league in (league_id, None)):
        namesakes = named.setdefault(fold(one.name), [])
        ids = namesakes if one.replaces is None else one.replaces
        earlier = {went_into[id] for id in ids if id in went_into}
        versions = [v for id in sorted(earlier, key=order.__getitem__) for v in sources.pop(id)]
        sources[one.id] = [*versions, one]
        went_into |= {version.id: one.id for version in sources[one.id]}
        namesakes.append(one.id)
    return [Source(tuple(versions)) for versions in sources.values()]
