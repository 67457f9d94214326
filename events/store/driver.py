"""The few statements that run for every event. SQLAlchemy writes them, and the driver runs them.

SQLAlchemy's own work on each call and each row would cost more than the database's.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache
from itertools import chain, islice
from operator import itemgetter
from typing import Any

from sqlalchemy import JSON, ClauseElement, Connection, Table, exc
from sqlalchemy.dialects import sqlite
from sqlalchemy.dialects.postgresql import psycopg

from events.store.connections import as_json

_DIALECTS = (sqlite.dialect(paramstyle="named"), psycopg.dialect())  # type: ignore[no-untyped-call]
# SQLite sets up its triggers for each statement, and PostgreSQL's COPY costs two round trips.
_SQLITE_ROWS, _COPIED_ROWS, _TOO_FEW_TO_COPY = 64, 4_096, 16


class Prepared:
    """Values come as the driver has them: JSON as it likes, and a boolean perhaps as 0 or 1."""

    def __init__(self, statement: ClauseElement) -> None:
        self._statement = statement
        self._compiled: dict[str, tuple[str, dict[str, Any]]] = {}

    def rows(self, connection: Connection, **values: object) -> list[Any]:
        if (name := connection.dialect.name) not in self._compiled:
            [dialect] = (one for one in _DIALECTS if one.name == name)
            compiled = self._statement.compile(dialect=dialect)
            self._compiled[name] = str(compiled), _constants(compiled)
        text, constants = self._compiled[name]
        with _Cursor(connection) as cursor:
            return list(cursor.execute(text, constants | values).fetchall())

    def column(self, connection: Connection, **values: object) -> list[Any]:
        return [value for (value,) in self.rows(connection, **values)]

    def value(self, connection: Connection, **values: object) -> Any:
        rows = self.rows(connection, **values)
        return rows[0][0] if rows else None


def _constants(compiled: Any) -> dict[str, Any]:
    return {name: bind.value for bind, name in compiled.bind_names.items() if not bind.required}


def execute(connection: Connection, statement: str) -> None:
    with _Cursor(connection) as cursor:
        cursor.execute(statement)


def insert_all(connection: Connection, table: Table, rows: Iterable[Mapping[str, Any]]) -> None:
    """Inserts rows, each of which has every column."""
    insert_tuples(connection, table, map(_as_tuple(table), rows))


def insert_tuples(connection: Connection, table: Table, rows: Iterable[Sequence[Any]]) -> None:
    """Inserts rows in the order of the table's columns, in batches that need little memory."""
    rows, on_sqlite = iter(rows), connection.dialect.name == "sqlite"
    while batch := list(islice(rows, _SQLITE_ROWS if on_sqlite else _COPIED_ROWS)):
        with _Cursor(connection) as cursor:
            if on_sqlite or len(batch) <= _TOO_FEW_TO_COPY:
                statement = _insert(table, len(batch), "?" if on_sqlite else "%s")
                cursor.execute(statement, list(chain.from_iterable(batch)))
                continue
            with cursor.copy(f"COPY {_with_columns(table)} FROM STDIN") as copy:
                for row in batch:
                    copy.write_row(row)


@cache
def _with_columns(table: Table) -> str:
    names = ", ".join(f'"{column.name}"' for column in table.c)
    return f"{table.name} ({names})"


@cache
def _insert(table: Table, rows: int, mark: str) -> str:
    row = f"({', '.join([mark] * len(table.c))})"
    return f"INSERT INTO {_with_columns(table)} VALUES {', '.join([row] * rows)}"


@cache
def _as_tuple(table: Table) -> Callable[[Mapping[str, Any]], Sequence[Any]]:
    pick = itemgetter(*table.c.keys())
    documents = [column.name for column in table.c if isinstance(column.type, JSON)]
    if not documents:
        return pick
    return lambda row: pick({**row, **{name: as_json(row[name]) for name in documents}})


class _Cursor:
    """The driver's cursor, with its errors raised as SQLAlchemy would raise them."""

    def __init__(self, connection: Connection) -> None:
        self._connection = connection

    def __enter__(self) -> Any:
        driver: Any = self._connection.connection.driver_connection
        on_sqlite = self._connection.dialect.name == "sqlite"
        return driver.cursor() if on_sqlite else driver.cursor(binary=True)

    def __exit__(self, _kind: object, error: BaseException | None, _traceback: object) -> None:
        if error is None:
            return
        connection, dialect = self._connection, self._connection.dialect
        if isinstance(error, base := dialect.loaded_dbapi.Error):
            if dialect.is_disconnect(error, connection.connection, None):
                connection.invalidate(error)
            raise exc.DBAPIError.instance(None, None, error, base, dialect=dialect) from error
