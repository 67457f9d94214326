"""An open stream to one reader. Any thread can write to it, and none need wait on it."""

import asyncio
import threading
from collections import deque
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import ExitStack, suppress

from flask import Response, request

OUTLET = "tablelog.outlet"
"""The key under which the server finds a response's outlet, to serve it without a thread."""

NO_ROOM = "tablelog.no_room"
"""The key under which the server says that too much is waiting for strangers to read."""

_MOST_WAITING = 16 * 2**20


class Outlet:
    def __init__(self, heartbeat: float | None = None, beat: bytes = b":\n\n") -> None:
        """Only a write shows that a reader has gone, so a quiet stream gets a `beat`."""
        self.closing = ExitStack()
        self._heartbeat, self._beat = heartbeat, beat
        self._chunks: deque[bytes] = deque()
        self._waiting = 0
        self._ended = False
        self._lock = threading.Lock()
        self._wake: Callable[[], object] = lambda: None

    def put(self, *chunks: bytes) -> None:
        """A reader who has fallen far behind is let go, and starts afresh when they come back."""
        with self._lock:
            self._ended |= self._waiting > _MOST_WAITING
            if not self._ended:
                self._chunks += chunks
                self._waiting += sum(map(len, chunks))
        self._wake()

    @property
    def unsent(self) -> int:
        """How many bytes its reader has yet to take."""
        return self._waiting

    def end(self) -> None:
        with self._lock:
            self._ended = True
        self._wake()

    def close(self) -> None:
        self.end()
        self.closing.close()

    def _take(self) -> tuple[deque[bytes], bool]:
        with self._lock:
            chunks, self._chunks, self._waiting = self._chunks, deque(), 0
            return chunks, self._ended

    def __iter__(self) -> Iterator[bytes]:
        """For a server that gives each stream a thread."""
        woken, ended = threading.Event(), False
        self._wake = woken.set
        while not ended:
            woken.clear()
            chunks, ended = self._take()
            yield from chunks
            if not (ended or woken.wait(self._heartbeat)):
                yield self._beat

    async def __aiter__(self) -> AsyncIterator[bytes]:
        loop, woken = asyncio.get_running_loop(), asyncio.Event()

        def wake() -> None:
            with suppress(RuntimeError):  # The server has stopped.
                loop.call_soon_threadsafe(woken.set)

        self._wake = wake
        while True:
            woken.clear()
            chunks, ended = self._take()
            if chunks:
                yield b"".join(chunks)
            if ended:
                return
            try:
                async with asyncio.timeout(self._heartbeat):
                    await woken.wait()
            except TimeoutError:
                yield self._beat


def event_stream(outlet: Outlet) -> Response:
    request.environ[OUTLET] = outlet
    headers = {"Cache-Control": "no-store", "X-Accel-Buffering": "no"}
    return Response(outlet, mimetype="text/event-stream", headers=headers)
