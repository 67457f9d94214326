"""Feeds the projections from the log. Any number of runners may work at once."""

import threading
from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import suppress

from sqlalchemy import Connection, delete, select

from events.formats.leaf import replay
from events.league.book import Erased
from events.match.report import Report
from events.match.rules import RULES_VERSION
from events.store import books, clubs, log, matches, tables
from events.store.database import OUTAGES, Database, insert_all
from projections.bonuses import BONUSES
from projections.league_runner import LeagueRunner
from projections.placings import PLACINGS
from projections.positions import (
    Bookmark,
    Overtaken,
    failures_of,
    record_failures,
    set_aside,
    streams_between,
)
from projections.projection import Projection, Row
from projections.rulings import RULINGS
from projections.scoreboards import SCOREBOARDS

PROJECTIONS = (SCOREBOARDS, PLACINGS, BONUSES, RULINGS)
PROJECTIONS_VERSION = 1
"""Raise it when rows change shape. The workers then write every row afresh."""

BOOKMARK = Bookmark("matches", f"{PROJECTIONS_VERSION}.{RULES_VERSION}")
LEAGUES_BOOKMARK = Bookmark("leagues", BOOKMARK.version)

Rows = Mapping[Projection, list[Row]]


class Runner:
    def __init__(
        self,
        database: Database,
        announce: Callable[[str], None] = lambda match_id: None,
        projections: Sequence[Projection] = PROJECTIONS,
        stretch: int = 2_000,
    ) -> None:
        """`stretch` is how many of the log's events one transaction covers."""
        self._database = database
        self._announce = announce
        self._projections = projections
        self._stretch = stretch
        self._leagues = LeagueRunner(database, LEAGUES_BOOKMARK)
        # Threads that raced would still be right, but all but one would throw their work away.
        self._one_at_a_time = threading.Lock()

    def sweep(self, retry_failures: bool = False) -> None:
        """Catches up on every club."""
        with self._database.reading() as connection:
            with_leagues = connection.scalars(select(tables.leagues.c.club_id).distinct())
            behind = set(with_leagues) & set(LEAGUES_BOOKMARK.clubs_behind(connection))
            behind.update(BOOKMARK.clubs_behind(connection))
            to_retry = clubs.every(connection) if retry_failures else []
        for club in to_retry:
            self._retry_failures(club.id)
        for club_id in behind:
            self.catch_up(club_id)

    def catch_up(
        self, club_id: str, progress: Callable[[int, int], None] = lambda done, total: None
    ) -> None:
        """Projects the log as far as it reaches now."""
        with self._database.reading() as connection:
            head = log.head(connection, club_id)
        with self._one_at_a_time:
            while (origin := BOOKMARK.position(self._database, club_id)) < head:
                progress(origin, head)
                target = min(origin + self._stretch, head)
                with suppress(Overtaken):
                    self._project(club_id, self._touched(club_id, origin, target), origin, target)
            while not self._leagues_reach(club_id, origin):
                continue
        self._announce(club_id)

    def _leagues_reach(self, club_id: str, position: int) -> bool:
        with suppress(Overtaken):
            self._leagues.catch_up(club_id, position)
            return True
        return False

    def _retry_failures(self, club_id: str) -> None:
        with self._database.reading() as connection:
            failed = failures_of(connection, club_id)
            match_ids = [id for id in failed if matches.find(connection, id)]
        if failed:
            position = BOOKMARK.position(self._database, club_id)
            with suppress(Overtaken):
                self._project(club_id, match_ids, position, position)
            self._redo_leagues(club_id)

    def _redo_leagues(self, club_id: str) -> None:
        with self._database.writing() as connection:
            LEAGUES_BOOKMARK.reset(connection, club_id)
        self.catch_up(club_id)

    def rebuild(
        self, club_id: str, progress: Callable[[int, int], None] = lambda done, total: None
    ) -> None:
        """Each match's rows are replaced whole, so readers are answered throughout."""
        with self._database.writing() as connection:
            BOOKMARK.reset(connection, club_id)
        self.catch_up(club_id, progress)
        self._redo_leagues(club_id)

    def _touched(self, club_id: str, origin: int, target: int) -> Sequence[str]:
        streams = streams_between(club_id, origin, target)
        query = select(tables.matches.c.id).where(tables.matches.c.id.in_(streams))
        with self._database.reading() as connection:
            touched = set(connection.scalars(query))
            if connection.scalar(streams.where(tables.events.c.stream_id == club_id).limit(1)):
                for leaf in books.recorded(connection, club_id):
                    if isinstance(leaf.event, Erased) and origin < leaf.position <= target:
                        touched.update(leaf.event.matches)
        return sorted(touched)

    def _project(self, club_id: str, match_ids: Collection[str], origin: int, target: int) -> None:
        computed: dict[str, Rows] = {}
        errors: dict[str, str] = {}
        with self._database.reading() as connection:
            for match_id, leaves, texts in log.whole_streams(connection, match_ids):
                with set_aside(match_id, errors):
                    report = Report(replay(leaves, texts))
                    computed[match_id] = {p: p.rows(report) for p in self._projections}
        with self._database.writing() as connection:
            BOOKMARK.move(connection, club_id, origin, target)
            self._write(connection, computed, errors)
            record_failures(connection, club_id, match_ids, errors)
        for match_id in match_ids:
            self._announce(match_id)

    def _write(
        self, connection: Connection, computed: Mapping[str, Rows], errors: dict[str, str]
    ) -> None:
        try:
            self._replace_rows(connection, computed)
        except OUTAGES:
            raise
        except Exception:
            # The database refused some match's rows. Find which, and keep the others'.
            for match_id, rows in computed.items():
                with set_aside(match_id, errors):
                    self._replace_rows(connection, {match_id: rows})

    def _replace_rows(self, connection: Connection, computed: Mapping[str, Rows]) -> None:
        with connection.begin_nested():
            for projection in self._projections:
                table = projection.table
                connection.execute(delete(table).where(table.c.match_id.in_(computed)))
                rows = [r | {"match_id": id} for id, by in computed.items() for r in by[projection]]
                insert_all(connection, table, rows)
