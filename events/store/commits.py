"""Appends that wait for one club share a transaction, and so one flush to disk."""

import threading
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from dataclasses import dataclass, field
from typing import Any, TypeVar

from sqlalchemy import Connection

from events.store.database import OUTAGES, Database
from events.store.locks import Busy

T = TypeVar("T")


@dataclass(frozen=True, slots=True, eq=False)
class _Append:
    work: Callable[[Connection], object]
    outcome: Future[Any] = field(default_factory=Future)


@dataclass(slots=True)
class _Queue:
    waiting: list[_Append] = field(default_factory=list)
    committing: bool = False
    changed: threading.Condition = field(default_factory=threading.Condition)


class Commits:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._queues: dict[str, _Queue] = {}

    def run(self, club_id: str, work: Callable[[Connection], T], patience: float) -> T:
        """Returns once the work is durable. It may run in another thread, and more than once."""
        queue = self._queues.get(club_id) or self._queues.setdefault(club_id, _Queue())
        if due := _wait_in(queue, own := _Append(work), patience):
            try:
                self._settle(club_id, due)
            finally:
                with queue.changed:
                    queue.committing = False
                    queue.changed.notify_all()
        outcome: T = own.outcome.result()
        return outcome

    def _settle(self, club_id: str, due: Sequence[_Append]) -> None:
        try:
            with self._database.writing(club_id) as connection:
                outcomes = [one.work(connection) for one in due]
        except Exception as error:
            if len(due) == 1 or isinstance(error, OUTAGES):
                for one in due:
                    one.outcome.set_exception(error)
                return
            # One of them was refused, and the others must not share its fate.
            for one in due:
                self._settle(club_id, [one])
        else:
            for one, outcome in zip(due, outcomes, strict=True):
                one.outcome.set_result(outcome)


def _wait_in(queue: _Queue, own: _Append, patience: float) -> list[_Append]:
    """Waits for what this thread is to commit, which is nothing if another took its append."""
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
