"""Connections to SQLite or PostgreSQL, set up so that a commit is durable."""

import sqlite3
import threading
import time
from collections.abc import Iterable, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager, nullcontext
from functools import cache
from itertools import islice
from typing import Any

import msgspec
from sqlalchemy import URL, Connection, Table, create_engine, event, exc, insert, make_url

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
            json_serializer=lambda value: msgspec.json.encode(value).decode(),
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

    def close(self) -> None:
        self.engine.dispose()


def insert_all(connection: Connection, table: Table, rows: Iterable[Mapping[str, Any]]) -> None:
    """A few thousand at a time, so that a long import needs little memory."""
    rows = iter(rows)
    while batch := list(islice(rows, 5_000)):
        connection.execute(_insert(table), batch)


_insert = cache(insert)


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
