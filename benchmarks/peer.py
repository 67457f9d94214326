"""The peer: the `eventsourcing` library, with the same events and a trivial fold."""

from collections.abc import Sequence
from pathlib import Path
from uuid import UUID

from eventsourcing.application import Application
from eventsourcing.domain import Aggregate, event
from sqlalchemy import make_url

from events.messages import Json


class PeerMatch(Aggregate):
    def __init__(self, start: Json) -> None:
        self.count = 1

    @event("Played")
    def play(self, move: Json) -> None:
        self.count += 1


class Peer:
    """Both databases commit durably by default, as Tablelog's do."""

    def __init__(self, folder: Path, url: str | None = None) -> None:
        settings = {
            "PERSISTENCE_MODULE": "eventsourcing.sqlite",
            "SQLITE_DBNAME": str(folder / "peer.sqlite3"),
        }
        if url:
            at = make_url(url)
            given = {"DBNAME": at.database, "HOST": at.host, "PORT": at.port, "USER": at.username}
            settings = {f"POSTGRES_{name}": str(value) for name, value in given.items()}
            settings |= {"PERSISTENCE_MODULE": "eventsourcing.postgres", "POSTGRES_PASSWORD": "-"}
        self._cached: Application[UUID] = Application(settings | {"AGGREGATE_CACHE_MAXSIZE": "256"})
        # A replay from the cache would read no event.
        self._uncached: Application[UUID] = Application(settings)

    def store(self, logs: Sequence[Sequence[Json]]) -> list[UUID]:
        ids = []
        for start, *moves in logs:
            match = PeerMatch(start)
            for move in moves:
                match.play(move)
            self._cached.save(match)
            ids.append(match.id)
        return ids

    def replay(self, ids: Sequence[UUID]) -> int:
        return sum(self._uncached.repository.get(id).count for id in ids)

    def append(self, id: UUID, moves: Sequence[Json]) -> None:
        for move in moves:
            match: PeerMatch = self._cached.repository.get(id)
            match.play(move)
            self._cached.save(match)

    def close(self) -> None:
        self._cached.close()
        self._uncached.close()
