"""How far through each club's log the projections are."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from sqlalchemy import (
    BigInteger,
    Column,
    ColumnElement,
    Connection,
    ForeignKey,
    ScalarSelect,
    String,
    Table,
    and_,
    bindparam,
    case,
    func,
    insert,
    select,
    update,
)

from events.match.rules import RULES_VERSION
from events.store import log
from events.store.database import Database
from events.store.driver import Prepared
from events.store.locks import Overtaken
from events.store.schema import clubs, metadata

positions = Table(
    "projection_positions",
    metadata,
    Column("club_id", ForeignKey("clubs.id"), primary_key=True),
    Column("name", String, primary_key=True),
    Column("version", String, nullable=False),
    Column("position", BigInteger, nullable=False),
)
_OWN: dict[str, Any] = {
    "club_id": bindparam("club"),
    "name": bindparam("own"),
    "version": bindparam("of"),
}
_READ = Prepared(select(positions.c.position).filter_by(**_OWN))
_MOVE = Prepared(
    update(positions)
    .filter_by(**_OWN, position=bindparam("origin"))
    .values(position=bindparam("target"))
    .returning(positions.c.position)
)


@dataclass(frozen=True, slots=True)
class Bookmark:
    """How far a projection has come. One that was left under another version does not count."""

    name: str
    version: str

    def _of(self, club_id: object) -> ColumnElement[bool]:
        return and_(positions.c.club_id == club_id, positions.c.name == self.name)

    def read(self, connection: Connection, club_id: str) -> int | None:
        position: int | None = _READ.value(connection, club=club_id, own=self.name, of=self.version)
        return position

    def position(
        self,
        database: Database,
        club_id: str,
        first: Callable[[Connection, str], int] = lambda connection, club_id: 0,
    ) -> int:
        """Reads the bookmark, which begins at `first` where there is none yet."""
        with database.reading() as connection:
            position = self.read(connection, club_id)
        if position is None:
            with database.writing(club_id, patient=False) as connection:
                log.lock(connection, club_id)
                if (position := self.read(connection, club_id)) is None:
                    self.reset(connection, club_id, position := first(connection, club_id))
        return position

    def reset(self, connection: Connection, club_id: str, position: int = 0) -> None:
        log.lock(connection, club_id)
        own = {"version": self.version, "position": position}
        if not connection.execute(update(positions).where(self._of(club_id)), own).rowcount:
            connection.execute(insert(positions), own | {"club_id": club_id, "name": self.name})

    def rewind(self, connection: Connection, club_id: str) -> None:
        """Goes below 0, and lower each time, so that a worker that began at 0 is overtaken too."""
        lower = case((positions.c.position > 0, -1), else_=positions.c.position - 1)
        connection.execute(update(positions).where(self._of(club_id)).values(position=lower))

    def hold(self, connection: Connection, club_id: str) -> int:
        """Keeps it where it is until commit."""
        query = select(positions.c.position).where(self._of(club_id)).with_for_update()
        return connection.scalar(query) or 0

    def move(self, connection: Connection, club_id: str, origin: int, position: int) -> None:
        """Moves the bookmark. As the first write of a transaction, it keeps other workers out."""
        own = {"club": club_id, "own": self.name, "of": self.version}
        if not _MOVE.rows(connection, **own, origin=origin, target=position):
            raise Overtaken

    def of_each_club(self) -> ScalarSelect[int]:
        query = select(positions.c.position).where(positions.c.version == self.version)
        return query.where(self._of(clubs.c.id)).correlate(clubs).scalar_subquery()

    def clubs_behind(self, connection: Connection) -> list[str]:
        behind = clubs.c.head > func.coalesce(self.of_each_club(), 0)
        return list(connection.scalars(select(clubs.c.id).where(behind)))


PROJECTIONS_VERSION = 4
"""Raise it when rows change shape. The workers then write every row afresh."""


# A new version leaves this one where it is, so running matches never wait for a rebuild.
BOOKMARK = Bookmark("matches", "1.1")
STALE_BOOKMARK = Bookmark("stale", f"{PROJECTIONS_VERSION}.{RULES_VERSION}")
LEAGUES_BOOKMARK = Bookmark("leagues", STALE_BOOKMARK.version)
