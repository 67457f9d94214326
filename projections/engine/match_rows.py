"""Replays some matches, and replaces their rows in every projection."""

from collections.abc import Collection, Mapping, Sequence
from contextlib import nullcontext

from sqlalchemy import Connection, delete

from events.club.events import Erased
from events.commands import club_states, matches
from events.commands.replayed_matches import replaying
from events.commands.state_cache import StateCache
from events.formats.leaf import replay
from events.match.report import Report
from events.store import log
from events.store.database import OUTAGES
from events.store.driver import insert_all
from projections.engine.bookmarks import streams_between
from projections.engine.failures import record_failures, set_aside
from projections.engine.projection import Projection, Row

Rows = Mapping[Projection, list[Row]]


def touched_between(connection: Connection, club_id: str, origin: int, target: int) -> list[str]:
    """The matches whose rows this stretch of the log changes."""
    streams = set(connection.scalars(streams_between(club_id, origin, target).distinct()))
    touched = matches.among(connection, streams)
    if club_id in streams:
        for leaf in club_states.recorded_between(connection, club_id, origin, target):
            if isinstance(leaf.event, Erased):
                touched.update(leaf.event.matches)
    return sorted(touched)


class MatchRows:
    """Computed outside the write lock, and written inside it."""

    def __init__(
        self,
        connection: Connection,
        projections: Sequence[Projection],
        match_ids: Collection[str],
        running: StateCache | None = None,
    ) -> None:
        self._projections = projections
        self._computed: dict[str, Rows] = {}
        self._errors: dict[str, str] = {}
        for match_id, leaves, texts in log.whole_streams(connection, match_ids):
            with (
                set_aside(match_id, self._errors),
                replaying(running, match_id, leaves, texts)
                if running
                else nullcontext(replay(leaves, texts)) as match,
            ):
                report = Report(match)
                self._computed[match_id] = {one: one.rows(report) for one in projections}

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
