"""Writes matches' rows afresh, newest first, while the runner keeps up with running matches."""

from collections.abc import Sequence
from contextlib import suppress

from sqlalchemy import Connection, func, select

from events.store.database import Database
from events.store.locks import Overtaken
from events.store.repository import Repository
from events.store.schema import clubs, matches
from projections.engine.bookmarks import BOOKMARK, LEAGUES_BOOKMARK, STALE_BOOKMARK
from projections.engine.match_rows import MatchRows, touched_between
from projections.engine.projection import Projection

_MATCHES_AT_ONCE = 50


class Rebuilder:
    """Projects matches again. Its bookmark counts down, and those at or before it may be stale."""

    def __init__(self, database: Database, projections: Sequence[Projection]) -> None:
        self._database, self._projections = database, projections

    def left(self, club_id: str) -> int:
        # Under a new version, all that has been projected so far is stale.
        return STALE_BOOKMARK.position(self._database, club_id, _reached)

    def begin(self, club_id: str) -> None:
        with self._database.writing(club_id) as connection:
            STALE_BOOKMARK.reset(connection, club_id, _reached(connection, club_id))

    def clubs_due(self) -> list[str]:
        """Lists those that a new version, or a rebuild that was broken off, has left stale."""
        left = func.coalesce(STALE_BOOKMARK.of_each_club(), BOOKMARK.of_each_club())
        with self._database.reading() as connection:
            return list(connection.scalars(select(clubs.c.id).where(left > 0)))

    def step(self, club_id: str) -> int:
        """Writes some matches' rows afresh, and says how much of the log is still stale."""
        if not (origin := self.left(club_id)):
            return 0
        query = select(matches.c.id, matches.c.position).where(
            matches.c.club_id == club_id, matches.c.position <= origin
        )
        with self._database.reading() as connection:
            read_at = _reached(connection, club_id)
            query = query.order_by(matches.c.position.desc()).limit(_MATCHES_AT_ONCE)
            due = dict(connection.execute(query).all())
            rows = MatchRows(Repository(connection, club_id), self._projections, due)
        target = min(due.values()) - 1 if due else 0
        with suppress(Overtaken), self._database.writing() as connection:
            reached = BOOKMARK.hold(connection, club_id)
            STALE_BOOKMARK.move(connection, club_id, origin, target)
            # The runner has since written these from later events.
            rows.leave_out(touched_between(Repository(connection, club_id), read_at, reached))
            rows.write(connection, club_id)
            if not target:
                LEAGUES_BOOKMARK.rewind(connection, club_id)
        return self.left(club_id)


def _reached(connection: Connection, club_id: str) -> int:
    return BOOKMARK.read(connection, club_id) or 0
