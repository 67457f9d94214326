"""Threads that work for as long as a server runs."""

import logging
import threading
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager

logger = logging.getLogger(__name__)

_SECONDS_AFTER_A_FAILURE = 60


@contextmanager
def in_the_background(name: str, run: Callable[[threading.Event], None]) -> Iterator[None]:
    """Gives `run` an event that is set at the end, and then waits for it to return."""
    stopping = threading.Event()
    (thread := threading.Thread(target=run, args=(stopping,), name=name, daemon=True)).start()
    try:
        yield
    finally:
        stopping.set()
        thread.join()


def repeating(
    name: str, work: Callable[[], object], seconds_between: float
) -> AbstractContextManager[None]:
    def keep_on(stopping: threading.Event) -> None:
        pause = 0.0
        while not stopping.wait(pause):
            try:
                pause = seconds_between
                work()
            except Exception:
                pause = _SECONDS_AFTER_A_FAILURE
                logger.exception("The work on %s failed, and will be tried again", name)

    return in_the_background(name, keep_on)
