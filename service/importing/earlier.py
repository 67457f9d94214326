"""What earlier imports brought, as one league sees it."""

from collections import Counter
from collections.abc import Collection, Iterable

from sqlalchemy import select

from events.club.events import Imported
from events.club.sources import Sources
from events.club.state import League
from events.commands.matches import imports
from events.commands.matches.imports import Identity, Known
from events.match.values import fold
from events.store import schema
from events.store.matches import not_withdrawn
from events.store.repository import Repository
from service.importing.files.model import FileMatch


class Earlier:
    """A Known always has the id under which its match was first stored."""

    def __init__(self, repo: Repository, league: League | None) -> None:
        # `league` is None for an import that is for every league.
        self._connection, self._club, self._sources = repo.connection, repo.club, Sources(repo.club)
        self._league, self._league_id = league, league.id if league else ""
        self._by_key = imports.known_keys(repo.connection, repo.club_id)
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
            if known.content == identity.content:
                return known
        if own := self._by_id.get((match.source, match.source_id)):
            return found[0] if found else own
        # An app's id names one play everywhere. Another league's sheet has a match 1 of its own.
        anywhere = (match.source and not syncs) or not self._league
        return next((known for known in found if anywhere or self._is_offered(known)), None)

    def missing(self, name: str, present: Iterable[Known]) -> list[Known]:
        """Lists the matches that a file of this name brought to the league, and now lacks."""
        ours = {
            known.match_id: known for known in self._by_key.values() if self._holds(known, name)
        }
        for known in present:
            ours.pop(known.match_id, None)
        return list(ours.values())

    def resembling(self, name: str, present: Collection[Known]) -> str | None:
        """Names an earlier file that has some of these matches, and further ones."""
        anothers = (known for known in present if not self._holds(known, name))
        common = Counter(str(one.name) for known in anothers for one in self._bringing(known))
        return next((one for one, _ in common.most_common(3) if self.missing(one, present)), None)

    def is_in_another_file(self, known: Known, name: str) -> bool:
        return any(fold(one.name) != fold(name) for one in self._bringing(known))

    def is_anothers(self, known: Known, name: str | None) -> bool:
        """Says whether it was imported, but not into this league from this file, or any."""
        own = (one.name for one in self._bringing(known) if one.league)
        held = any(name is None or fold(other) == fold(name) for other in own)
        return bool(self._sources.of(*known[:2])) and not held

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

    def _holds(self, known: Known, name: str) -> bool:
        return any(fold(one.name) == fold(name) for one in self._bringing(known))

    def _bringing(self, known: Known) -> list[Imported]:
        """Lists the imports that hold it for this league, or for every league."""
        holders = self._sources.holding(*known[:2]) if self._league else ()
        own = [one for one in holders if one.league in (self._league_id, None)]
        return own if all(one.league for one in own) or self._is_offered(known) else []
