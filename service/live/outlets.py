"""An open stream to one reader. Any thread can write to it, and none need wait on it."""

import asyncio
import threading
import time
from collections import deque
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import ExitStack, suppress
from random import uniform

OUTLET = "tablelog.outlet"
"""The key under which the server finds a response's outlet, to serve it without a thread."""


_MOST_WAITING = 16 * 2**20


class Outlet:
    def __init__(self, seconds: float = 3600, beat: Callable[[], bytes] = bytes) -> None:
        # Only a write shows that a reader has gone, so a `beat` is sent every so many seconds.
        self.closing = ExitStack()
        self._seconds, self._beat = seconds, beat
        # Beats are spread out, because a hall that answered its pings at once would hold up flips.
        self._next_beat = time.monotonic() + seconds * uniform(0.2, 1)
        self._chunks: deque[bytes] = deque()
        self._waiting = 0
        self._ended = False
        self._lock = threading.Lock()
        self._wake: Callable[[], object] = lambda: None

    def put(self, *chunks: bytes) -> None:
        # A reader who has fallen far behind is let go, and starts afresh when they come back.
        with self._lock:
            self._ended |= self._waiting > _MOST_WAITING
            if not self._ended:
                self._chunks += chunks
                self._waiting += sum(map(len, chunks))
        self._wake()

    @property
    def unsent(self) -> int:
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
            if time.monotonic() >= self._next_beat and not self._ended:
                self._next_beat = time.monotonic() + self._seconds
                chunks.append(self._beat())
            return chunks, self._ended

    def __iter__(self) -> Iterator[bytes]:
        """Serves the stream where a server gives each one a thread."""
        woken, ended = threading.Event(), False
        self._wake = woken.set
        while not ended:
            woken.clear()
            chunks, ended = self._take()
            yield from chunks
            woken.wait(0 if ended else self._next_beat - time.monotonic())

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
            with suppress(TimeoutError):
                async with asyncio.timeout(self._next_beat - time.monotonic()):
                    await woken.wait()
