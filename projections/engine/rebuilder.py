"""Writes matches' rows afresh, newest first, while the runner keeps up with running matches."""

from collections.abc import Sequence

from sqlalchemy import Connection, func, select

from events.store.database import Database
from events.store.repository import Repository
from events.store.schema import clubs, matches
from projections.engine.bookmarks import Bookmark
from projections.engine.match_rows import MatchRows, touched_between
from projections.engine.projection import Projection

_MATCHES_AT_ONCE = 50


class Rebuilder:
    """Projects matches again. Its bookmark counts down, and those at or before it may be stale."""

    def __init__(
        self,
        database: Database,
        projections: Sequence[Projection],
        stale: Bookmark,
        live: Bookmark,
        leagues: Bookmark,
    ) -> None:
        self._database = database
        self._projections = projections
        self._stale, self._live, self._leagues = stale, live, leagues

    def left(self, club_id: str) -> int:
        # Under a new version, all that has been projected so far is stale.
        return self._stale.position(self._database, club_id, self._reached)

    def begin(self, club_id: str) -> None:
        with self._database.writing(club_id) as connection:
            self._stale.reset(connection, club_id, self._reached(connection, club_id))

    def clubs_due(self) -> list[str]:
        left = func.coalesce(self._stale.of_each_club(), self._live.of_each_club())
        with self._database.reading() as connection:
            return list(connection.scalars(select(clubs.c.id).where(left > 0)))

    def step(self, club_id: str) -> None:
        """Raises Overtaken."""
        if not (origin := self.left(club_id)):
            return
        query = select(matches.c.id, matches.c.position).where(
            matches.c.club_id == club_id, matches.c.position <= origin
        )
        with self._database.reading() as connection:
            read_at = self._reached(connection, club_id)
            query = query.order_by(matches.c.position.desc()).limit(_MATCHES_AT_ONCE)
            due = dict(connection.execute(query).all())
            rows = MatchRows(Repository(connection, club_id), self._projections, due)
        target = min(due.values()) - 1 if due else 0
        with self._database.writing() as connection:
            reached = self._live.hold(connection, club_id)
            self._stale.move(connection, club_id, origin, target)
            # The runner has since written these from later events.
            rows.leave_out(touched_between(Repository(connection, club_id), read_at, reached))
            rows.write(connection, club_id)
            if not target:
                self._leagues.rewind(connection, club_id)

    def _reached(self, connection: Connection, club_id: str) -> int:
        return self._live.read(connection, club_id) or 0
