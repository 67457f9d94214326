"""Runs a Celery worker: in a thread of the server, or as a process of its own."""

import threading
from typing import Any, cast

from celery import Celery

from worker.changes import Watch
from worker.tasks import LEAGUES, REBUILD, SWEEP, WEBHOOK

SWEEP_SECONDS = 5.0
_WEBHOOK_SECONDS, _MOST_SENDING = 0.5, 64


class Worker:
    def __init__(self, celery: Celery, sweep_seconds: float = SWEEP_SECONDS) -> None:
        self._celery = celery
        self._sweep_seconds = sweep_seconds
        self._stopping = threading.Event()
        self._leagues_due: Watch = cast(Any, celery.tasks[LEAGUES]).due
        self._controller = celery.WorkController(
            pool_cls="solo",
            concurrency=1,
            without_heartbeat=True,
            without_mingle=True,
            without_gossip=True,
        )
        self._thread = threading.Thread(target=self.run, name="worker", daemon=True)

    def run(self) -> None:
        self._celery.set_current()  # The pool looks tasks up in its thread's current app.
        # These stand in for the broker, so they do not go through it.
        beside = (self._sweep, self._rebuild, self._leagues, self._webhooks)
        rounds = [threading.Thread(target=one, daemon=True) for one in beside]
        for thread in rounds:
            thread.start()
        try:
            self._controller.start()
        finally:
            self._stopping.set()
            self._leagues_due.ring("")
            for thread in rounds:
                thread.join()

    def start(self) -> None:
        self._thread.start()

    def stop(self) -> None:
        self._stopping.set()
        self._controller.stop()
        self._thread.join()

    def _sweep(self) -> None:
        """The first also retries failures: a new release may project what the last set aside."""
        sweep, retried = self._celery.tasks[SWEEP], False
        while True:
            retried |= sweep.apply(kwargs={"retry_failures": not retried}).result is True
            if self._stopping.wait(self._sweep_seconds):
                return

    def _rebuild(self) -> None:
        rebuild = self._celery.tasks[REBUILD]
        while not self._stopping.is_set():
            if rebuild.apply().result is not True:
                self._stopping.wait(self._sweep_seconds)

    def _leagues(self) -> None:
        while not self._stopping.is_set():
            for club_id in filter(None, self._leagues_due.wait(self._sweep_seconds)):
                self._celery.tasks[LEAGUES].apply((club_id,))

    def _webhooks(self) -> None:
        """Each receiver gets a thread, which a stop does not wait for. It is sent to again."""
        task: Any = self._celery.tasks.get(WEBHOOK)
        sending: dict[str, threading.Thread] = {}
        while task and not self._stopping.wait(_WEBHOOK_SECONDS):
            sending = {id: thread for id, thread in sending.items() if thread.is_alive()}
            for id in (id for id in task.due() if id not in sending):
                if len(sending) < _MOST_SENDING:
                    sending[id] = threading.Thread(target=task.apply, args=[(id,)], daemon=True)
                    sending[id].start()
