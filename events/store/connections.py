"""How each kind of database is connected to, so that a commit is durable and an outage is quick.

Both drivers run in autocommit. A read then costs no BEGIN and ROLLBACK, and a write says BEGIN.
"""

import selectors
import sqlite3
import time
from typing import Any

import msgspec
from sqlalchemy import URL, Engine, create_engine, event, exc

BUSY_SECONDS = 30
"""How long a writer waits for another. The largest import holds its club for about a third."""

# Without fullfsync, macOS leaves a commit in the disk's own cache.
_PRAGMAS: tuple[str, ...] = (
    "synchronous=FULL",
    "fullfsync=ON",
    "foreign_keys=ON",
    "secure_delete=ON",
)
# Most commits change the same few pages, so a journal of 16 MB is written back at less cost.
_PRAGMAS += ("wal_autocheckpoint=4000",)
_OLDEST_SQLITE = (3, 35)
# Without these, a server whose host has gone would hold each request for minutes.
_PATIENCE = {"connect_timeout": 2, "tcp_user_timeout": 3_000, "keepalives_idle": 2}
_PATIENCE |= {"keepalives_interval": 1, "keepalives_count": 2}
_SETTINGS = f"""SELECT set_config('lock_timeout', '{BUSY_SECONDS}s', {{local}}),
    CASE current_setting('synchronous_commit')
        WHEN 'off' THEN set_config('synchronous_commit', 'on', {{local}}) END"""
FOR_ONE_TRANSACTION = _SETTINGS.format(local="true")
"""Behind a pooler, a session's settings would be lost, and would reach other programs."""


def as_json(value: object) -> str:
    return msgspec.json.encode(value).decode()


def engine_for(url: URL) -> Engine:
    if url.get_backend_name() == "sqlite":
        engine = _engine(url, timeout=BUSY_SECONDS, isolation_level=None)
        event.listen(engine, "connect", _set_up_sqlite)
        return engine
    patience = {name: value for name, value in _PATIENCE.items() if name not in url.query}
    engine = _engine(url.set(drivername="postgresql+psycopg"), autocommit=True, **patience)
    event.listen(engine, "do_connect", _connect_to_postgresql)
    event.listen(engine, "checkout", _refuse_if_closed)
    return engine


def _engine(url: URL, **arguments: Any) -> Engine:
    return create_engine(
        url,
        connect_args=arguments,
        pool_size=12,
        max_overflow=12,
        pool_timeout=5,
        pool_use_lifo=True,
        hide_parameters=True,
        json_serializer=as_json,
        json_deserializer=msgspec.json.decode,
    )


def _connect_to_postgresql(_dialect: object, _record: object, _: object, parameters: Any) -> object:
    from events.store.postgresql import ServerConnection  # SQLite's users need not wait for it.

    connection = ServerConnection.open(parameters)
    if not connection.is_pooled:
        connection.execute(_SETTINGS.format(local="false"))
    return connection


def _refuse_if_closed(connection: Any, *_: object) -> None:
    """Drops an idle connection with something to read, which is the server's goodbye.

    The pool then makes another. Its own ping would cost every request a round trip.
    """
    with getattr(selectors, "PollSelector", selectors.SelectSelector)() as selector:
        selector.register(connection.fileno(), selectors.EVENT_READ)
        if selector.select(0):
            raise exc.DisconnectionError


def _set_up_sqlite(connection: sqlite3.Connection, _record: object) -> None:
    if sqlite3.sqlite_version_info < _OLDEST_SQLITE:
        raise sqlite3.OperationalError(
            f"this Python has SQLite {sqlite3.sqlite_version}: install one with 3.35 or later"
        )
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
