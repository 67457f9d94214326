"""Runs a Celery worker: in a thread of the server, or as a process of its own."""

import threading

from celery import Celery

from worker.tasks import SWEEP

SWEEP_SECONDS = 5.0


class Worker:
    def __init__(self, celery: Celery, sweep_seconds: float = SWEEP_SECONDS) -> None:
        self._celery = celery
        self._sweep_seconds = sweep_seconds
        self._stopping = threading.Event()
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
        sweeper = threading.Thread(target=self._sweep, name="sweeper", daemon=True)
        sweeper.start()
        try:
            self._controller.start()
        finally:
            self._stopping.set()
            sweeper.join()

    def start(self) -> None:
        self._thread.start()

    def stop(self) -> None:
        self._stopping.set()
        self._controller.stop()
        self._thread.join()

    def _sweep(self) -> None:
        """It stands in for the broker, so it does not go through it.

        The first also retries failures: a new release may project what the last one set aside.
        """
        sweep, first = self._celery.tasks[SWEEP], True
        while first or not self._stopping.wait(self._sweep_seconds):
            sweep.apply(kwargs={"retry_failures": first})
            first = False
