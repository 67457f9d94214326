"""What is worth a look in each tournament, kept up during its day. It holds no name."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import cast

from sqlalchemy import (
    JSON,
    BigInteger,
    Column,
    Connection,
    ForeignKey,
    Table,
    insert,
    select,
    update,
)

from events.commands.leagues import histories
from events.effort import GOVERNOR
from events.fair_play.check import FairPlayJson, check
from events.store import schema
from events.store.database import Database
from events.store.repository import Repository
from events.store.schema import metadata
from projections.engine.failures import set_aside

_WORKS, _RESTS = 0.002, 0.002

fair_play = Table(
    "fair_play",
    metadata,
    Column("league_id", ForeignKey("leagues.id"), primary_key=True),
    # The position of the latest result or decision, and the one up to which it has been checked.
    Column("due", BigInteger, nullable=False),
    Column("position", BigInteger, nullable=False),
    Column("found", JSON),
)


def make_due(connection: Connection, league_id: str, position: int) -> None:
    own = update(fair_play).filter_by(league_id=league_id).values(due=position)
    if not connection.execute(own).rowcount:
        connection.execute(
            insert(fair_play), {"league_id": league_id, "due": position, "position": 0}
        )


def due(database: Database) -> list[str]:
    with database.reading() as connection:
        behind = select(fair_play.c.league_id).where(fair_play.c.due > fair_play.c.position)
        return list(connection.scalars(behind))


def catch_up(database: Database, league_id: str) -> None:
    if league_id not in due(database):
        return
    with database.snapshot() as connection, _giving_way():
        club_id = connection.execute(select(schema.leagues.c.club_id).filter_by(id=league_id))
        repo = Repository(connection, club_id.scalar_one())
        position, found = repo.head(), None
        with set_aside(league_id, {}):  # One that fails waits for its next change.
            found = check(histories.field_of(repo, league_id))
    with database.writing() as connection:
        own = (
            update(fair_play).filter_by(league_id=league_id).where(fair_play.c.position < position)
        )
        connection.execute(own.values(position=position, found=found))


def last_found(connection: Connection, league_id: str) -> FairPlayJson | None:
    """Gives the worker's copy, which may be some seconds old."""
    query = select(fair_play.c.found).filter_by(league_id=league_id)
    return cast(FairPlayJson | None, connection.scalar(query))


def read(repo: Repository, league_id: str) -> FairPlayJson:
    """Gives the worker's copy if nothing has happened since, and otherwise checks afresh."""

    def stored_or_afresh() -> FairPlayJson:
        current = select(fair_play.c.found).filter_by(league_id=league_id, position=head)
        stored: FairPlayJson | None = repo.connection.scalar(current)
        return stored or check(histories.field_of(repo, league_id))

    version = repo.club.revision, (head := repo.head())
    return repo.remembered(f"fair play {league_id}", version, stored_or_afresh, 100)


@contextmanager
def _giving_way() -> Iterator[None]:
    """Rests often, because Python runs one thread at a time and no scoreboard may wait for this."""
    next_rest = 0.0

    def rest() -> None:
        nonlocal next_rest
        if time.monotonic() > next_rest:
            time.sleep(_RESTS)
            next_rest = time.monotonic() + _WORKS

    before = GOVERNOR.set(rest)
    try:
        yield
    finally:
        GOVERNOR.reset(before)
