"""Replays some matches, and replaces their rows in every projection."""

from collections.abc import Collection, Mapping, Sequence

from sqlalchemy import Connection, delete

from events.club.events import Erased
from events.match.report import Report
from events.store import log, matches
from events.store.database import OUTAGES
from events.store.driver import insert_all
from events.store.repository import Repository
from projections.engine.failures import record_failures, set_aside
from projections.engine.projection import Projection, Row

Rows = Mapping[Projection, list[Row]]


def touched_between(repo: Repository, origin: int, target: int) -> list[str]:
    """Lists the matches whose rows this stretch of the log changes."""
    streams = log.streams_between(repo.connection, repo.club_id, origin, target)
    touched = matches.among(repo.connection, streams)
    for leaf in repo.club_events_between(origin, target) if repo.club_id in streams else ():
        if isinstance(leaf.event, Erased):
            touched.update(leaf.event.matches)
    return sorted(touched)


class MatchRows:
    """Computed outside the write lock, and written inside it."""

    def __init__(
        self, repo: Repository, projections: Sequence[Projection], match_ids: Collection[str]
    ) -> None:
        self._projections = projections
        self._computed: dict[str, Rows] = {}
        self._errors: dict[str, str] = {}
        for stream in repo.streams(match_ids):
            with set_aside(stream.id, self._errors), repo.borrowed(stream) as match:
                report = Report(match)
                self._computed[stream.id] = {one: one.rows(report) for one in projections}

    def leave_out(self, match_ids: Collection[str]) -> None:
        for match_id in match_ids:
            self._computed.pop(match_id, None)
            self._errors.pop(match_id, None)

    def write(self, connection: Connection, club_id: str) -> None:
        try:
            self._replace(connection, self._computed)
        except OUTAGES:
            raise
        except Exception:
            # The database refused some match's rows. Find which, and keep the others'.
            for match_id, rows in self._computed.items():
                with set_aside(match_id, self._errors):
                    self._replace(connection, {match_id: rows})
        record_failures(connection, club_id, {*self._computed, *self._errors}, self._errors)

    def _replace(self, connection: Connection, computed: Mapping[str, Rows]) -> None:
        with connection.begin_nested():
            for projection in self._projections:
                table = projection.table
                connection.execute(delete(table).where(table.c.match_id.in_(computed)))
                rows = [r | {"match_id": id} for id, by in computed.items() for r in by[projection]]
                insert_all(connection, table, rows)
