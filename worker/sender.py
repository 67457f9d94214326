"""Carries notes to the broker from a thread of its own, so that no request waits for Redis."""

import logging
import threading
from collections.abc import Callable, Hashable
from typing import Generic, TypeVar

logger = logging.getLogger(__name__)

Note = TypeVar("Note", bound=Hashable)

_SECONDS_AFTER_A_FAILURE = 1.0


class BackgroundSender(Generic[Note]):
    """Equal notes that pile up become one. Notes may be lost, so a sweep or a poll backs each."""

    def __init__(self, name: str, deliver: Callable[[set[Note]], object], pause: float) -> None:
        self._deliver = deliver
        self._pause = pause
        self._due: set[Note] = set()
        self._changed = threading.Condition()
        self._stopping = threading.Event()
        self._thread = threading.Thread(target=self._run, name=name, daemon=True)

    def send(self, note: Note) -> None:
        with self._changed:
            self._due.add(note)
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
            try:
                if due:
                    self._deliver(due)
            except Exception as error:
                logger.warning("The broker is not available (%s)", type(error).__name__)
                self._stopping.wait(_SECONDS_AFTER_A_FAILURE)
            self._stopping.wait(self._pause)
