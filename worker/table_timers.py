"""Wakes each dealt table when something is due at it: a bot's move, a timer, or its end."""

import logging
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

from events.commands.dealing import rows
from events.commands.dealing.looks import Look
from events.commands.dealing.runner import TableRunner
from events.refusals import NotFound
from events.store.database import OUTAGES, Database

logger = logging.getLogger(__name__)

_SWEEP_MS = 1_000
_THREADS = 8


class TableTimers:
    """A duel cannot wait for a queue, so every server keeps the time itself.

    It knows the tables that this process has run, and a sweep finds those that nobody is running.
    """

    def __init__(self, database: Database, runner: TableRunner) -> None:
        self._database, self._runner = database, runner
        self._due: dict[str, int] = {}
        self._running: set[str] = set()
        self._changed = threading.Condition()
        self._stopping = False
        self._thread = threading.Thread(target=self._run, name="table timers", daemon=True)

    def start(self) -> None:
        self._runner.listeners.append(self._note)
        self._thread.start()

    def stop(self) -> None:
        with self._changed:
            self._stopping = True
            self._changed.notify()
        self._thread.join()
        self._runner.listeners.remove(self._note)

    def _note(self, look: Look, due: int | None) -> None:
        with self._changed:
            if due is None:
                self._due.pop(look.id, None)
            elif self._due.get(look.id) != due:
                self._due[look.id] = due
                self._changed.notify()

    def _run(self) -> None:
        clock, next_sweep = self._runner.clock, 0
        with ThreadPoolExecutor(_THREADS, "dealer") as dealers:
            while not self._stopping:
                overdue = []
                if clock() >= next_sweep:
                    overdue, next_sweep = self._sweep(), clock() + _SWEEP_MS
                with self._changed:
                    self._due |= dict.fromkeys(overdue, 0)
                    idle = {id: due for id, due in self._due.items() if id not in self._running}
                    for id in (id for id, due in idle.items() if due <= clock()):
                        del self._due[id]
                        self._running.add(id)
                        dealers.submit(self._wake, id)
                    soonest = min([next_sweep, *(idle[id] for id in idle.keys() - self._running)])
                    self._changed.wait(0 if self._stopping else (soonest - clock()) / 1000)

    def _sweep(self) -> list[str]:
        with suppress(*OUTAGES), self._database.reading() as connection:
            return rows.due_by(connection, self._runner.clock())
        return []

    def _wake(self, table_id: str) -> None:
        # After a failure the table is still due in the database, and the next sweep finds it.
        try:
            self._runner.look(table_id)
        except (NotFound, *OUTAGES):
            pass
        except Exception:
            logger.exception("Table %s could not be dealt", table_id)
        finally:
            with self._changed:
                self._running.remove(table_id)
                self._changed.notify()
