"""Appends that wait for one club share a transaction, and so one flush to disk."""

from collections import defaultdict, deque
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from dataclasses import dataclass, field

from sqlalchemy import Connection

from events.store import log
from events.store.connections import BUSY_SECONDS
from events.store.database import OUTAGES, Database
from events.store.log import Entries, Recorder
from events.store.turns import Busy, Turns


@dataclass(frozen=True, slots=True)
class _Append:
    recorder: Recorder
    entries: Entries
    check: Callable[[Connection], None]
    outcome: Future[None] = field(default_factory=Future)


class Commits:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._waiting: defaultdict[str, deque[_Append]] = defaultdict(deque)
        self._turns = Turns()

    def append(
        self, recorder: Recorder, entries: Entries, check: Callable[[Connection], None]
    ) -> None:
        """Returns once they are durable. Send one append at a time for each stream.

        `check` runs with the club locked, perhaps in another thread, and raises to refuse them.
        """
        own, waiting = _Append(recorder, entries, check), self._waiting[recorder.club_id]
        waiting.append(own)
        try:
            with self._turns.take(recorder.club_id, BUSY_SECONDS):
                if not own.outcome.done():
                    taken = [waiting.popleft() for _ in range(len(waiting))]
                    due = [one for one in taken if one.outcome.set_running_or_notify_cancel()]
                    self._settle(recorder.club_id, due)
        except Busy:
            if own.outcome.cancel():
                raise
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
