"""What earlier imports brought, as one league sees it."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property

from sqlalchemy import select

from events.club.events import Imported
from events.club.sources import Sources
from events.club.state import League
from events.club.versions import Source, sources_of
from events.commands.matches import imports
from events.commands.matches.imports import Identity, Known
from events.match.values import fold
from events.refusals import Conflict
from events.store import schema
from events.store.matches import not_withdrawn
from events.store.repository import Repository
from service.importing.files.model import FileMatch
from service.importing.identities import identities, is_distinctive


class Earlier:
    """Finds a file's matches in the club, each under the id that it was first stored with."""

    def __init__(self, repo: Repository, league: League | None) -> None:
        # `league` is None for an import that is for every league.
        self._connection, self._club, self._sources = repo.connection, repo.club, Sources(repo.club)
        self._league, self._league_id = league, league.id if league else ""
        self._by_key = imports.known_keys(repo.connection, repo.club_id)
        self.sources = sources_of(repo.club, league.id) if league else []
        self._by_id = self._own_ids(repo.club_id)

    def _own_ids(self, club_id: str) -> dict[tuple[str | None, str | None], Known]:
        # The club's own matches come back under their ids in an export, or a log's start.
        stored = schema.matches.c
        query = select(stored.id, stored.position, stored.start_id)
        query = query.where(stored.club_id == club_id, not_withdrawn(self._club))
        found: dict[tuple[str | None, str | None], Known] = {}
        for match_id, position, start_id in self._connection.execute(query):
            ids, began = self._club.lineage(match_id, position)
            found[None, match_id] = Known(ids[-1], began)
            if start_id:
                found["log", start_id] = found[None, match_id]
        return found

    def find(
        self, match: FileMatch, identity: Identity, taken: Collection[str], syncs: bool
    ) -> Known | None:
        keys = (identity.key_within(self._league_id), identity.key)
        found = [k for key in keys if (k := self._by_key.get(key)) and k.match_id not in taken]
        for known in found:
            if identity.has_the_result(known.content):
                return known
        if own := self._by_id.get((match.source, match.source_id)):
            return found[0] if found else own
        # An app's id names one play everywhere. Another league's sheet has a match 1 of its own.
        anywhere = (match.source and not syncs) or not self._league
        return next((known for known in found if anywhere or self._is_offered(known)), None)

    def identified(
        self, matches: Sequence[FileMatch], name: str, syncs: bool
    ) -> Iterator[tuple[FileMatch, Identity]]:
        """Identifies each match. Without a sync, a row that only gained a date is no new one."""
        imported = (one.name for one in self._club.imports.values())
        is_again = not syncs and fold(name) in map(fold, imported)
        undated = [replace(match, played=None) for match in matches if is_again]
        before = zip(undated, identities(undated), strict=True)
        for match, identity in zip(matches, identities(matches), strict=True):
            if was := next(before, None):
                known = is_distinctive(was[0]) and self.find(*was, (), syncs=False)
                is_it = known and was[1].has_the_result(known.content)
                identity = was[1] if is_it and identity.key not in self._by_key else identity
            yield match, identity

    def within(
        self, match: FileMatch, identity: Identity, source_id: str, versions: Collection[str]
    ) -> Identity:
        """Tells a match with no day and no scores from an equal one of another source."""
        own = identity._replace(key=identity.key_within(source_id))
        known = self.find(match, identity, (), syncs=True)
        holders = {one.id for one in self.imports_holding(known) if one.league} if known else set()
        is_anothers = holders and holders.isdisjoint(versions)
        return own if is_anothers or own.key in self._by_key else identity

    def source_called(self, name: str) -> Source:
        for source in reversed(self.sources):
            if source.has(name) or source.was_called(name):
                return source
        raise Conflict("This league has no source {name}. Check the list of imports.", name=name)

    @cached_property
    def _by_import(self) -> dict[str, list[Known]]:
        held: dict[str, list[Known]] = {}
        for known in self._by_key.values():
            for one in self.imports_holding(known):
                held.setdefault(one.id, []).append(known)
        return held

    def held_by(self, sources: Iterable[Source]) -> dict[str, Known]:
        """Gives the matches that any version of these sources holds, by their ids."""
        versions = (one for source in sources for one in source.versions)
        return {k.match_id: k for one in versions for k in self._by_import.get(one.id, ())}

    def is_imported(self, known: Known) -> bool:
        return bool(self._sources.of(*known[:2]))

    def is_shared(self, known: Known) -> bool:
        ids = self._club.lineage(self._club.standing(known.match_id), 0)[0]
        others = (one for id, one in self._club.leagues.items() if id != self._league_id)
        return any(other.chosen.get(id) for other in others for id in ids) or any(
            one.league != self._league_id for one in self._sources.holding(*known[:2])
        )

    def chosen(self, match_id: str) -> bool | None:
        by_hand = self._league.chosen if self._league else {}
        return next(
            (by_hand[id] for id in self._club.lineage(match_id, 0)[0] if id in by_hand), None
        )

    def with_an_erased_player(self) -> set[str]:
        records = {id for person in self._club.erased for id in self._club.records_of(person)}
        seats = schema.entrants.c
        query = select(seats.match_id).where(seats.player_id.in_(records))
        return set(self._connection.scalars(query)) if records else set()

    def _is_offered(self, known: Known) -> bool:
        return self._sources.offers(self._league_id, *known[:2])

    def imports_holding(self, known: Known) -> list[Imported]:
        """Lists the imports that hold it for this league, or for every league."""
        holders = self._sources.holding(*known[:2]) if self._league else ()
        own = [one for one in holders if one.league in (self._league_id, None)]
        return own if all(one.league for one in own) or self._is_offered(known) else []
