"""Connections to SQLite or PostgreSQL, set up so that a commit is durable."""

import sqlite3
import threading
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager, nullcontext
from functools import cache
from itertools import islice
from operator import itemgetter
from typing import Any

import msgspec
from sqlalchemy import JSON, URL, Connection, Table, create_engine, event, exc, make_url

OUTAGES = (exc.OperationalError, exc.InterfaceError, exc.TimeoutError)
"""The database is away, full or busy, which is no fault of the work at hand."""

_PRAGMAS = ("synchronous=FULL", "foreign_keys=ON", "secure_delete=ON")
_BUSY_SECONDS = 30


class Database:
    def __init__(self, url: str | URL) -> None:
        url = make_url(url)
        self.sqlite = url.get_backend_name() == "sqlite"
        self.engine = create_engine(
            url if self.sqlite else url.set(drivername="postgresql+psycopg"),
            connect_args={"timeout": _BUSY_SECONDS, "isolation_level": None} if self.sqlite else {},
            pool_size=8,
            max_overflow=24,
            hide_parameters=True,
            json_serializer=_json,
            json_deserializer=msgspec.json.decode,
        )
        # SQLite makes a waiting writer sleep and try again. A lock hands over at once.
        self._one_writer: AbstractContextManager[Any] = (
            threading.Lock() if self.sqlite else nullcontext()
        )
        if self.sqlite:
            event.listen(self.engine, "connect", _set_up_sqlite)

    def reading(self) -> Connection:
        """Each statement sees what was committed when it began."""
        return self.engine.connect()

    @contextmanager
    def writing(self) -> Iterator[Connection]:
        with self._one_writer, self.engine.begin() as connection:
            if self.sqlite:
                # A plain BEGIN that reads and then writes fails at once on a held lock.
                connection.exec_driver_sql("BEGIN IMMEDIATE")
            yield connection

    @contextmanager
    def snapshot(self) -> Iterator[Connection]:
        """Every statement sees the database as it was at the first."""
        with self.engine.connect() as connection:
            begin = "BEGIN" if self.sqlite else "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ"
            connection.exec_driver_sql(begin)
            yield connection

    def scrub(self, tables: str) -> bool:
        """Rewrites the files, so that what was deleted from these tables is not left in them."""
        with self._one_writer, self.engine.connect() as connection:
            if not self.sqlite:
                connection.execution_options(isolation_level="AUTOCOMMIT")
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
    as_json = [column.name for column in table.c if isinstance(column.type, JSON)]
    names = ", ".join(f'"{name}"' for name in plain + as_json)
    marks = ", ".join(["?" if dialect == "sqlite" else "%s"] * len(table.c))
    pick = itemgetter(*plain)

    def with_json(row: Mapping[str, Any]) -> tuple[Any, ...]:
        return *pick(row), *[_json(row[name]) for name in as_json]

    return f"INSERT INTO {table.name} ({names}) VALUES ({marks})", with_json if as_json else pick


def _json(value: object) -> str:
    return msgspec.json.encode(value).decode()


def _set_up_sqlite(connection: sqlite3.Connection, _record: object) -> None:
    for pragma in _PRAGMAS:
        connection.execute(f"PRAGMA {pragma}")
    # When two processes switch a new file to WAL at once, one fails without waiting.
    for tries_left in reversed(range(100)):
        try:
            connection.execute("PRAGMA journal_mode=WAL")
            return
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode != sqlite3.SQLITE_BUSY or not tries_left:
                raise
            time.sleep(0.05)
