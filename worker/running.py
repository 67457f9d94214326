"""Runs a Celery worker for each queue, in threads of the server or as a process of its own."""

import threading
import time
from contextlib import suppress
from typing import Any

from celery import Celery, bootsteps
from celery.concurrency.base import BasePool, apply_target
from kombu.exceptions import OperationalError as BrokerAway

from worker.tasks import QUEUES, SWEEP, WEBHOOK, Tasks, unless_an_outage

SWEEP_SECONDS = 5.0
_WEBHOOK_SECONDS, _MOST_SENDING, _SECONDS_TO_STOP = 0.5, 64, 8


class _Senders(BasePool):
    """Gives each task a thread that a stop does not wait for. A delivery is then sent again."""

    body_can_be_buffer = True
    _places = threading.Semaphore(_MOST_SENDING)

    def on_apply(self, *task: Any, **callbacks: Any) -> None:
        def run() -> None:
            try:
                self.app.set_current()
                apply_target(*task, **callbacks)
            finally:
                self._places.release()

        self._places.acquire()
        threading.Thread(target=run, daemon=True).start()


class _Consumers:
    """A Celery worker for each queue of one broker, each in a thread."""

    def __init__(self, tasks: Tasks, broker_url: str | None) -> None:
        self.app = tasks.app(broker_url)
        self._workers = [_worker_of(task, tasks.app(broker_url)) for task in QUEUES]
        self._threads = [
            threading.Thread(target=_run, args=[w], daemon=True) for w in self._workers
        ]
        for thread in self._threads:
            thread.start()

    @property
    def are_connected(self) -> bool:
        return all(worker.consumer.connection for worker in self._workers)

    def stop(self, seconds: float) -> None:
        """Lets each finish its task, but does not wait for one that is still seeking its broker."""
        deadline = time.monotonic() + seconds
        for worker in self._workers:
            worker.consumer.blueprint.state = bootsteps.CLOSE  # type: ignore[attr-defined]
        for worker, thread in zip(self._workers, self._threads, strict=True):
            thread.join(max(deadline - time.monotonic(), 0) if worker.consumer.connection else 0)


def _worker_of(task: str, app: Celery) -> Any:
    return app.WorkController(
        queues=[app.conf.task_routes[task]["queue"]],
        pool_cls=_Senders if task == WEBHOOK else "solo",
        concurrency=1,
        use_eventloop=False,  # Celery has one event loop for a whole process.
        without_heartbeat=True,
        without_mingle=True,
        without_gossip=True,
    )


def _run(worker: Any) -> None:
    worker.app.set_current()  # The pool looks tasks up in its thread's current app.
    worker.start()


class Worker:
    """Runs the tasks, and sends those that time brings: sweeps, and each webhook's turn."""

    def __init__(self, tasks: Tasks, broker_url: str | None = None) -> None:
        self._tasks, self._broker_url = tasks, broker_url
        self._consumers: dict[str | None, _Consumers] = {}
        self._stopping = threading.Event()
        self._thread = threading.Thread(target=self.run, name="schedule", daemon=True)

    def start(self) -> None:
        self._thread.start()

    def stop(self) -> None:
        self._stopping.set()
        self._thread.join()

    def run(self) -> None:
        next_sweep, own = 0.0, self._of(self._broker_url)
        try:
            while not self._stopping.wait(_WEBHOOK_SECONDS):
                if time.monotonic() >= next_sweep:
                    next_sweep = time.monotonic() + SWEEP_SECONDS
                    self._send(own, SWEEP)
                with unless_an_outage():
                    for webhook_id in self._tasks.courier.due():
                        self._send(own, WEBHOOK, webhook_id)
        finally:
            for consumers in self._consumers.values():
                consumers.stop(_SECONDS_TO_STOP)

    def _of(self, broker_url: str | None) -> _Consumers:
        if broker_url not in self._consumers:
            self._consumers[broker_url] = _Consumers(self._tasks, broker_url)
        return self._consumers[broker_url]

    def _send(self, own: _Consumers, task: str, *arguments: str) -> None:
        """Falls back on queues in memory while Redis is away, so that the work goes on."""
        if own.are_connected:
            with suppress(BrokerAway, OSError):
                own.app.send_task(task, arguments)
                return
        self._of(None).app.send_task(task, arguments)
