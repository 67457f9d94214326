"""Appends that wait for one club share a transaction, and so one flush to disk."""

import threading
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from dataclasses import dataclass, field

from sqlalchemy import Connection

from events.club.roles import Recorder
from events.store import log
from events.store.connections import BUSY_SECONDS
from events.store.database import OUTAGES, Database
from events.store.locks import Busy
from events.store.log import PendingEvents


@dataclass(frozen=True, slots=True, eq=False)
class _Append:
    recorder: Recorder
    entries: PendingEvents
    check: Callable[[Connection], None]
    outcome: Future[None] = field(default_factory=Future)


@dataclass(slots=True)
class _Queue:
    waiting: list[_Append] = field(default_factory=list)
    committing: bool = False
    changed: threading.Condition = field(default_factory=threading.Condition)


class Commits:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._queues: dict[str, _Queue] = {}

    def append(
        self,
        recorder: Recorder,
        entries: PendingEvents,
        check: Callable[[Connection], None],
        patience: float = BUSY_SECONDS,
    ) -> None:
        """Returns once they are durable. Send one append at a time for each stream.

        `check` runs with the club locked, perhaps in another thread, and raises to refuse them.
        """
        own, club_id = _Append(recorder, entries, check), recorder.club_id
        queue = self._queues.get(club_id) or self._queues.setdefault(club_id, _Queue())
        if due := _wait_in(queue, own, patience):
            try:
                self._settle(club_id, due)
            finally:
                with queue.changed:
                    queue.committing = False
                    queue.changed.notify_all()
        own.outcome.result()

    def _settle(self, club_id: str, due: Sequence[_Append]) -> None:
        try:
            self._commit(club_id, due)
        except Exception as error:
            if len(due) == 1 or isinstance(error, OUTAGES):
                for one in due:
                    one.outcome.set_exception(error)
                return
            # One of them was refused, and the others must not share its fate.
            for one in due:
                self._settle(club_id, [one])
        else:
            for one in due:
                one.outcome.set_result(None)

    def _commit(self, club_id: str, due: Sequence[_Append]) -> None:
        with self._database.writing(club_id) as connection:
            first = log.reserve(connection, club_id, sum(len(one.entries.events) for one in due))
            for one in due:
                one.check(connection)
            log.fill(connection, first, [(one.recorder, one.entries) for one in due])


def _wait_in(queue: _Queue, own: _Append, patience: float) -> list[_Append]:
    """All that this thread is to commit. It is nothing if another has taken its append along."""
    with queue.changed:
        queue.waiting.append(own)
        queue.changed.wait_for(lambda: own not in queue.waiting or not queue.committing, patience)
        if own not in queue.waiting:
            return []
        if queue.committing:
            queue.waiting.remove(own)
            raise Busy("Another writer holds the lock")
        due, queue.waiting, queue.committing = queue.waiting, [], True
        return due
