"""SQLite or PostgreSQL: reading, writing and bulk inserts."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from functools import cache
from itertools import islice
from operator import itemgetter
from typing import Any

from sqlalchemy import JSON, URL, Connection, Table, exc, make_url

from events.store.connections import BUSY_SECONDS, as_json, engine_for
from events.store.turns import Turns

OUTAGES = (exc.OperationalError, exc.InterfaceError, exc.TimeoutError)
"""The database is away, full or busy, which is no fault of the work at hand."""


class Database:
    def __init__(self, url: str | URL) -> None:
        self.engine = engine_for(make_url(url))
        self.sqlite = self.engine.name == "sqlite"
        self._turns = Turns()

    def reading(self) -> Connection:
        """Each statement sees what was committed when it began."""
        return self.engine.connect()

    @contextmanager
    def writing(self, club_id: str | None = None) -> Iterator[Connection]:
        """Name the club if the transaction will lock it."""
        with self._turn(club_id), self.engine.begin() as connection:
            # On SQLite, a plain BEGIN that reads and then writes fails at once on a held lock.
            connection.exec_driver_sql("BEGIN IMMEDIATE" if self.sqlite else "BEGIN")
            yield connection

    @contextmanager
    def _turn(self, club_id: str | None) -> Iterator[None]:
        """Writers queue here, before they take a connection.

        SQLite would make them sleep and try again. On PostgreSQL, those waiting for one club would
        use up the pool, and so hold up every other club.
        """
        if not (self.sqlite or club_id):
            yield
            return
        turn = self._turns["" if self.sqlite else str(club_id)]
        if not turn.acquire(timeout=BUSY_SECONDS):
            raise exc.TimeoutError("Another writer holds the lock")
        try:
            yield
        finally:
            turn.release()

    @contextmanager
    def snapshot(self) -> Iterator[Connection]:
        """Every statement sees the database as it was at the first."""
        with self.engine.connect() as connection:
            begin = "BEGIN" if self.sqlite else "BEGIN ISOLATION LEVEL REPEATABLE READ"
            connection.exec_driver_sql(begin)
            yield connection

    def scrub(self, tables: str) -> bool:
        """Rewrites the files, so that what was deleted from these tables is not left in them."""
        with self._turn(None), self.engine.connect() as connection:
            if not self.sqlite:
                connection.exec_driver_sql(f"VACUUM (FULL, ANALYZE) {tables}")
                return True
            connection.exec_driver_sql("VACUUM")
            return not connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)").one()[0]

    def close(self) -> None:
        self.engine.dispose()


def insert_all(connection: Connection, table: Table, rows: Iterable[Mapping[str, Any]]) -> None:
    """Each row has every column. They go a few thousand at a time, and so need little memory.

    It hands the driver tuples, as SQLAlchemy's work on each row would cost more than the insert.
    """
    statement, as_tuple = _insert(table, connection.dialect.name)
    tuples = map(as_tuple, rows)
    while batch := list(islice(tuples, 5_000)):
        connection.exec_driver_sql(statement, batch)


@cache
def _insert(table: Table, dialect: str) -> tuple[str, Callable[[Mapping[str, Any]], Any]]:
    plain = [column.name for column in table.c if not isinstance(column.type, JSON)]
    documents = [column.name for column in table.c if isinstance(column.type, JSON)]
    names = ", ".join(f'"{name}"' for name in plain + documents)
    marks = ", ".join(["?" if dialect == "sqlite" else "%s"] * len(table.c))
    pick = itemgetter(*plain)

    def with_json(row: Mapping[str, Any]) -> tuple[Any, ...]:
        return *pick(row), *[as_json(row[name]) for name in documents]

    return f"INSERT INTO {table.name} ({names}) VALUES ({marks})", with_json if documents else pick
