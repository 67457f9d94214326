"""Tells the workers that a club's log has grown."""

import logging
import threading
from itertools import starmap

from celery import Celery

from worker.tasks import CATCH_UP

logger = logging.getLogger(__name__)

# One task for each append would cost more than the append.
COALESCE_SECONDS = 0.05


class Nudger:
    """Sends from a thread of its own, so an append never waits for the broker."""

    def __init__(self, celery: Celery) -> None:
        self._celery = celery
        self._due: set[tuple[str, str]] = set()
        self._changed = threading.Condition()
        self._stopping = threading.Event()
        self._thread = threading.Thread(target=self._run, name="nudger", daemon=True)

    def nudge(self, club_id: str, task: str = CATCH_UP) -> None:
        with self._changed:
            self._due.add((task, club_id))
            self._changed.notify()

    def start(self) -> None:
        self._thread.start()

    def stop(self) -> None:
        self._stopping.set()
        with self._changed:
            self._changed.notify()
        self._thread.join()

    def _run(self) -> None:
        while not self._stopping.is_set():
            with self._changed:
                self._changed.wait_for(lambda: self._due or self._stopping.is_set())
                due, self._due = self._due, set()
            sent = all(starmap(self._send, due))
            self._stopping.wait(COALESCE_SECONDS if sent else 1)

    def _send(self, task: str, club_id: str) -> bool:
        """A broker that is away fails nothing: the next sweep does the work."""
        try:
            self._celery.send_task(task, [club_id], ignore_result=True)
        except Exception as error:
            logger.warning("The broker did not take a nudge (%s)", type(error).__name__)
            return False
        return True
