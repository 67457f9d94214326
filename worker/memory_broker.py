"""kombu's broker in memory, made to wake its worker. By itself it only polls."""

import threading
from typing import Any

from kombu.transport import memory

_queued = threading.Condition()
_LONGEST_WAIT = 0.25


class _Channel(memory.Channel):
    def _put(self, queue: str, message: object, **options: Any) -> None:
        super()._put(queue, message, **options)
        with _queued:
            _queued.notify_all()


class Transport(memory.Transport):
    Channel = _Channel

    def drain_events(self, connection: Any, timeout: float | None = None, **_: Any) -> None:
        with _queued:
            _queued.wait_for(self._has_a_message, min(timeout or _LONGEST_WAIT, _LONGEST_WAIT))
        super().drain_events(connection, timeout=0)

    def _has_a_message(self) -> bool:
        channels: Any = self.channels
        return any(one._size(queue) for one in channels for queue in one._active_queues)
