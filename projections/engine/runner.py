"""Feeds the projections from the log. Any number of runners may work at once."""

from collections.abc import Callable, Collection, Sequence
from contextlib import suppress

from sqlalchemy import select

from events.commands.club import clubs
from events.store import log, matches, schema
from events.store.database import Database, passing_over
from events.store.locks import KeyedLock, Overtaken
from events.store.repository import Repository
from projections.engine.bookmarks import BOOKMARK, LEAGUES_BOOKMARK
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


Progress = Callable[[int, int], None]


class Runner:
    def __init__(
        self,
        database: Database,
        announce: Callable[[str], None] = lambda match_id: None,
        projections: Sequence[Projection] = PROJECTIONS,
        stretch: int = 2_000,
    ) -> None:
        # `stretch` is how many of the log's events one transaction covers.
        self._database = database
        self._announce = announce
        self._projections = projections
        self._stretch = stretch
        self._leagues = LeagueRunner(database)
        self.rebuilder = Rebuilder(database, projections)
        # One thread at a time projects a club. A second would only be overtaken by the first.
        self._locks = KeyedLock()
        self._has_retried = False

    def clubs_behind(self) -> set[str]:
        with self._database.reading() as connection:
            with_leagues = set(connection.scalars(select(schema.leagues.c.club_id).distinct()))
            behind = with_leagues.intersection(LEAGUES_BOOKMARK.clubs_behind(connection))
            return behind.union(BOOKMARK.clubs_behind(connection))

    def reached(self, club_id: str) -> int:
        return BOOKMARK.position(self._database, club_id)

    def sweep(self) -> None:
        """Catches up on every club here and now, for a command that may have no worker."""
        for club_id in self.clubs_behind():
            with passing_over(club_id):
                self.catch_up(club_id)

    def catch_up(self, club_id: str, progress: Progress = lambda done, total: None) -> None:
        """Projects the log as far as it reaches now."""
        while self.step_matches(club_id, progress):
            continue
        self.catch_up_leagues(club_id)

    def step_matches(self, club_id: str, progress: Progress = lambda done, total: None) -> bool:
        with self._locks.take(club_id), suppress(Overtaken):
            # The rebuild's bookmark is set before this step, or its new rows would count as stale.
            self.rebuilder.left(club_id)
            origin = self.reached(club_id)
            with self._database.reading() as connection:
                head = log.head(connection, club_id)
                target = min(origin + self._stretch, head)
                touched = touched_between(Repository(connection, club_id), origin, target)
            if origin < target:
                progress(origin, head)
                self._project(club_id, touched, origin, target)
                self._announce(club_id)
            return target < head
        return True

    def catch_up_leagues(self, club_id: str) -> None:
        """Projects the leagues as far as the matches are projected."""
        while True:
            with suppress(Overtaken):
                self._leagues.catch_up(club_id, self.reached(club_id))
                return self._announce(club_id)

    def rebuild(self, club_id: str, progress: Progress = lambda done, total: None) -> None:
        """Replaces each match's rows whole, so that readers are answered throughout."""
        self.rebuilder.begin(club_id)
        total = self.rebuilder.left(club_id)
        while left := self.rebuilder.step(club_id):
            progress(total - left, total)
        self.catch_up(club_id, progress)

    def retry_failures_once(self) -> None:
        """Tries again what was set aside, because a new release may be able to project it."""
        if self._has_retried:
            return
        with self._database.reading() as connection:
            failed = {club.id: failures_of(connection, club.id) for club in clubs.every(connection)}
            due = {id: matches.among(connection, own) for id, own in failed.items() if own}
        for club_id, match_ids in due.items():
            with passing_over(club_id):
                position = self.reached(club_id)
                with self._locks.take(club_id), suppress(Overtaken):
                    self._project(club_id, match_ids, position, position)
                with self._database.writing() as connection:
                    LEAGUES_BOOKMARK.rewind(connection, club_id)
        self._has_retried = True

    def _project(self, club_id: str, match_ids: Collection[str], origin: int, target: int) -> None:
        with self._database.reading() as connection:
            rows = MatchRows(Repository(connection, club_id), self._projections, match_ids)
        with self._database.writing() as connection:
            BOOKMARK.move(connection, club_id, origin, target)
            rows.write(connection, club_id)
        for match_id in match_ids:
            self._announce(match_id)
