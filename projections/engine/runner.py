"""Feeds the projections from the log. Any number of runners may work at once."""

from collections import deque
from collections.abc import Callable, Collection, Sequence
from contextlib import suppress

from sqlalchemy import select

from events.commands import clubs, matches, tables
from events.commands.state_cache import cache_of
from events.match.rules import RULES_VERSION
from events.store import log
from events.store.database import Database, passing_over
from events.store.locks import KeyedLock
from projections.engine.bookmarks import Bookmark, Overtaken
from projections.engine.failures import failures_of
from projections.engine.league_runner import LeagueRunner
from projections.engine.match_rows import MatchRows, touched_between
from projections.engine.projection import Projection
from projections.engine.rebuilder import Rebuilder
from projections.matches.bonuses import BONUSES
from projections.matches.placings import PLACINGS
from projections.matches.rulings import RULINGS
from projections.matches.scoreboards import SCOREBOARDS

PROJECTIONS = (SCOREBOARDS, PLACINGS, BONUSES, RULINGS)
PROJECTIONS_VERSION = 3
"""Raise it when rows change shape. The workers then write every row afresh."""

# A new version leaves this one where it is, so running matches never wait for a rebuild.
BOOKMARK = Bookmark("matches", "1.1")
STALE_BOOKMARK = Bookmark("stale", f"{PROJECTIONS_VERSION}.{RULES_VERSION}")
LEAGUES_BOOKMARK = Bookmark("leagues", STALE_BOOKMARK.version)

Progress = Callable[[int, int], None]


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
        self._rebuilder = Rebuilder(
            database, projections, STALE_BOOKMARK, BOOKMARK, LEAGUES_BOOKMARK
        )
        self._running = cache_of(database.engine)
        # One thread at a time projects a club. A second would only be overtaken by the first.
        self._locks = KeyedLock()

    def sweep(self, retry_failures: bool = False) -> None:
        """Catches up on every club, in turns, so that one club's backlog holds up no other."""
        with self._database.reading() as connection:
            with_leagues = connection.scalars(select(tables.leagues.c.club_id).distinct())
            behind = set(with_leagues) & set(LEAGUES_BOOKMARK.clubs_behind(connection))
            behind.update(BOOKMARK.clubs_behind(connection))
            to_retry = clubs.every(connection) if retry_failures else []
        for club in to_retry:
            with passing_over(club.id):
                self._retry_failures(club.id)
        queue = deque(behind)
        while queue:
            with passing_over(club_id := queue.popleft()):
                if self.step(club_id):
                    queue.append(club_id)

    def catch_up(self, club_id: str, progress: Progress = lambda done, total: None) -> None:
        """Projects the log as far as it reaches now."""
        while self.step(club_id, progress):
            continue

    def step(self, club_id: str, progress: Progress = lambda done, total: None) -> bool:
        """Projects one stretch, and the leagues after the last. It says whether there is more."""
        if not (more := self.step_matches(club_id, progress)):
            self.catch_up_leagues(club_id)
        return more

    def step_matches(self, club_id: str, progress: Progress = lambda done, total: None) -> bool:
        with self._locks.take(club_id), suppress(Overtaken):
            # The rebuild's bookmark is set before this step, or its new rows would count as stale.
            self._rebuilder.left(club_id)
            origin = BOOKMARK.position(self._database, club_id)
            with self._database.reading() as connection:
                head = log.head(connection, club_id)
                target = min(origin + self._stretch, head)
                touched = touched_between(connection, club_id, origin, target)
            if origin < target:
                progress(origin, head)
                self._project(club_id, touched, origin, target)
                self._announce(club_id)
            return target < head
        return True

    def catch_up_leagues(self, club_id: str) -> None:
        """As far as the matches are projected."""
        while True:
            with suppress(Overtaken):
                self._leagues.catch_up(club_id, BOOKMARK.position(self._database, club_id))
                return self._announce(club_id)

    def rebuild(self, club_id: str, progress: Progress = lambda done, total: None) -> None:
        """Each match's rows are replaced whole, so readers are answered throughout."""
        self._rebuilder.begin(club_id)
        total = self._rebuilder.left(club_id)
        while left := self._rebuilder.left(club_id):
            progress(total - left, total)
            with suppress(Overtaken):
                self._rebuilder.step(club_id)
        self.catch_up(club_id, progress)

    def rebuild_some(self) -> bool:
        """Goes on with what a new version or a broken-off rebuild left. False if there was none."""
        went_on = False
        for club_id in self._rebuilder.clubs_due():
            with passing_over(club_id):
                with suppress(Overtaken):
                    self._rebuilder.step(club_id)
                went_on = True
        return went_on

    def _retry_failures(self, club_id: str) -> None:
        with self._database.reading() as connection:
            if not (failed := failures_of(connection, club_id)):
                return
            match_ids = matches.among(connection, failed)
        position = BOOKMARK.position(self._database, club_id)
        with self._locks.take(club_id), suppress(Overtaken):
            self._project(club_id, match_ids, position, position)
        with self._database.writing() as connection:
            LEAGUES_BOOKMARK.rewind(connection, club_id)
        self.catch_up(club_id)

    def _project(self, club_id: str, match_ids: Collection[str], origin: int, target: int) -> None:
        with self._database.reading() as connection:
            rows = MatchRows(connection, self._projections, match_ids, self._running)
        with self._database.writing() as connection:
            BOOKMARK.move(connection, club_id, origin, target)
            rows.write(connection, club_id)
        for match_id in match_ids:
            self._announce(match_id)
