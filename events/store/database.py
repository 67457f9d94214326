"""SQLite or PostgreSQL: its transactions, and word of each append once it is committed."""

import logging
import os
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext, suppress
from pathlib import Path

from sqlalchemy import URL, Connection, exc, make_url

from events.store.connections import BUSY_SECONDS, FOR_ONE_TRANSACTION, engine_for
from events.store.driver import execute
from events.store.locks import Busy, KeyedLock, ProcessLock

OUTAGES = (exc.OperationalError, exc.InterfaceError, exc.TimeoutError)
"""The database is away, full or busy, which is no fault of the work at hand."""

Listener = Callable[[str, str], None]
"""Takes the id of a club, and that of the match or the club that an append was about."""

_APPENDED = "appended"
_A_MOMENT = 0.5
_TRIES = 20
_LOCK_NOT_AVAILABLE, _READ_ONLY = "55P03", "25006"

logger = logging.getLogger(__name__)


class Database:
    def __init__(self, url: str | URL) -> None:
        self.engine = engine_for(make_url(url))
        self.sqlite = self.engine.name == "sqlite"
        file = self.engine.url.database if self.sqlite else None
        self._file = _SameFile(file)
        self._processes = file and ProcessLock(Path(file).with_suffix(".lock"), BUSY_SECONDS)
        self._locks = KeyedLock()
        self._listeners: set[Listener] = set()

    def listen(self, listener: Listener) -> None:
        """Adds a listener to every durable append. The listener must neither fail nor block."""
        self._listeners = self._listeners | {listener}

    def reading(self) -> Connection:
        """Connects so that each statement sees what was committed when it began."""
        self._file.require()
        return self.engine.connect()

    @contextmanager
    def writing(self, club_id: str | None = None, patient: bool = True) -> Iterator[Connection]:
        """Opens a transaction. The club must be named if the transaction will lock it.

        Work that can be done later is not `patient`: it soon raises Busy, and goes on to other
        clubs. On SQLite there are none to go on to, as all share one lock.
        """
        seconds = BUSY_SECONDS if patient or self.sqlite else _A_MOMENT
        self._file.require()
        try:
            with (
                self.turn(club_id, seconds),
                self.engine.begin() as connection,
                _noting_appends(connection) as appended,
            ):
                # On SQLite, a plain BEGIN that reads and then writes fails at once on a held lock.
                execute(connection, "BEGIN IMMEDIATE" if self.sqlite else "BEGIN")
                if getattr(connection.connection.driver_connection, "is_pooled", False):
                    execute(connection, FOR_ONE_TRANSACTION)
                if seconds != BUSY_SECONDS:
                    connection.exec_driver_sql(f"SET LOCAL lock_timeout = '{seconds}s'")
                yield connection
        except exc.OperationalError as error:
            if getattr(error.orig, "sqlstate", None) == _LOCK_NOT_AVAILABLE:
                raise Busy("Another process holds the lock") from error
            raise
        except exc.InternalError as error:
            if getattr(error.orig, "sqlstate", None) != _READ_ONLY:
                raise
            self.engine.dispose()  # After a failover, new connections may reach the new primary.
            raise exc.OperationalError(None, None, error) from error
        self._file.require()
        for listener in self._listeners:
            for about in appended:
                listener(*about)

    @contextmanager
    def turn(self, club_id: str | None = None, seconds: float = BUSY_SECONDS) -> Iterator[None]:
        """Writers queue here, before they take a connection.

        SQLite would make them sleep and try again. On PostgreSQL, those waiting for one club would
        use up the pool, and so hold up every other club.

        SQLite's own lock ends before the checkpoint that follows a commit. In its releases before
        3.51.3, another process that writes during a checkpoint can corrupt the file.
        """
        key = "" if self.sqlite else club_id
        with (
            nullcontext() if key is None else self._locks.take(key, seconds),
            self._processes.take() if self._processes else nullcontext(),
        ):
            yield

    @contextmanager
    def snapshot(self) -> Iterator[Connection]:
        """Connects so that every statement sees the database as it was at the first."""
        with self.reading() as connection:
            begin = "BEGIN" if self.sqlite else "BEGIN ISOLATION LEVEL REPEATABLE READ"
            connection.exec_driver_sql(begin)
            yield connection

    def scrub(self, tables: str) -> bool:
        """Rewrites the files, so that what was deleted from these tables is not left in them.

        False if a reader, such as a backup, is in the way.
        """
        with self.turn(), self.reading() as connection:
            if not self.sqlite:
                each = (_rewritten(connection, table.strip()) for table in tables.split(","))
                return _earlier_reads_have_ended(connection) and all(each)
            if not _journal_is_emptied(connection):
                return False
            connection.exec_driver_sql("VACUUM")
            return _journal_is_emptied(connection)

    def close(self) -> None:
        self.engine.dispose()
        if self._processes:
            with suppress(Busy), self._locks.take("", _A_MOMENT):
                self._processes.close()


class _SameFile:
    """SQLite goes on committing to a file that was deleted, or moved to another disk."""

    def __init__(self, path: str | None) -> None:
        self._path = path
        self._first: tuple[int, int] | None = None

    def require(self) -> None:
        found = None
        if self._path:
            with suppress(OSError):
                status = os.stat(self._path)  # noqa: PTH116
                found = status.st_dev, status.st_ino
        self._first = self._first or found
        if found != self._first:
            why = OSError("The database's file was moved or deleted. Stop, and start again.")
            raise exc.OperationalError(None, None, why)


def _soon(holds: Callable[[], object]) -> bool:
    for _ in range(_TRIES):
        if holds():
            return True
        time.sleep(0.03)
    return False


def _journal_is_emptied(connection: Connection) -> bool:
    """Empties the journal. It waits only a moment for readers, as every writer waits for it."""
    connection.exec_driver_sql(f"PRAGMA busy_timeout = {int(1000 * _A_MOMENT)}")
    try:
        return not connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)").one()[0]
    finally:
        connection.exec_driver_sql(f"PRAGMA busy_timeout = {1000 * BUSY_SECONDS}")


def _earlier_reads_have_ended(connection: Connection) -> bool:
    # A rewritten table keeps every row that an open transaction could still see.
    next_id = "SELECT txid_snapshot_xmax(txid_current_snapshot()) & 4294967295"
    since = connection.exec_driver_sql(next_id).scalar()
    earlier = f"""SELECT count(*) FROM pg_stat_activity
        WHERE datname = current_database() AND age(backend_xmin) > age('{since}'::xid)"""
    return _soon(lambda: not connection.exec_driver_sql(earlier).scalar())


def _rewritten(connection: Connection, table: str) -> bool:
    """Rewrites a table. It never waits for the lock, as every later query would wait behind it."""
    file = f"SELECT pg_relation_filenode('{table}')"
    before = connection.exec_driver_sql(file).scalar()

    def has_a_new_file() -> bool:
        connection.exec_driver_sql(f"VACUUM (FULL, ANALYZE, SKIP_LOCKED) {table}")
        return bool(connection.exec_driver_sql(file).scalar() != before)

    return _soon(has_a_new_file)


@contextmanager
def _noting_appends(connection: Connection) -> Iterator[set[tuple[str, str]]]:
    notes = connection.info
    try:
        yield notes.setdefault(_APPENDED, set())
    finally:
        notes.pop(_APPENDED, None)  # The pool keeps these notes for the connection's next user.


def appended_by(connection: Connection) -> set[tuple[str, str]]:
    """Gives the streams that this transaction has appended to, for the listeners after commit."""
    appended: set[tuple[str, str]] = connection.info.get(_APPENDED, set())
    return appended


@contextmanager
def passing_over(club_id: str) -> Iterator[None]:
    """Keeps a club that is locked or damaged from holding up the others in a sweep."""
    try:
        yield
    except Busy:
        logger.warning("Club %s is locked, and waits for the next sweep", club_id)
    except OUTAGES:
        raise
    except Exception:
        logger.exception("Club %s was passed over", club_id)
