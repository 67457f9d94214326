"""The peer: the `eventsourcing` library, with the same events and a trivial fold."""

import time
from collections.abc import Sequence
from pathlib import Path
from uuid import UUID

from eventsourcing.application import Application
from eventsourcing.domain import Aggregate, event

from events.simulator import Event


class PeerMatch(Aggregate):
    def __init__(self, start: Event) -> None:
        self.count = 1

    @event("Played")
    def play(self, move: Event) -> None:
        self.count += 1


class Peer:
    def __init__(self, folder: Path) -> None:
        self._app: Application[UUID] = Application(
            {
                "PERSISTENCE_MODULE": "eventsourcing.sqlite",
                "SQLITE_DBNAME": str(folder / "peer.sqlite3"),
            }
        )
        self._ids: list[UUID] = []

    def store(self, logs: Sequence[Sequence[Event]]) -> None:
        for start, *moves in logs:
            match = PeerMatch(start)
            for move in moves:
                match.play(move)
            self._app.save(match)
            self._ids.append(match.id)

    def replay_rate(self) -> float:
        began = time.perf_counter()
        count = sum(self._app.repository.get(id).count for id in self._ids)
        return count / (time.perf_counter() - began)
