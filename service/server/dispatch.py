"""Sends streams, and strangers' long answers, with a bound on what a stalled reader can cost.

granian queues whatever it is handed, and does not say how much of it has been read. So all of
it counts until the connection ends, and such a connection is not used for another request.
"""

import asyncio
import os
import socket
import stat
from collections.abc import AsyncIterator, Collection
from contextlib import suppress
from pathlib import Path

from granian.rsgi import HTTPProtocol  # type: ignore[attr-defined]

from service.live.outlets import Outlet
from service.web.bodies import SHORT

LONGEST_STREAM = 16 * 2**20
"""A stream then ends, and its reader connects again."""
PATIENCE = 30
"""The seconds that a reader has after an answer's end, besides those that its size needs."""

_SLOWEST_BYTES_A_SECOND = 64 * 2**10

Peer = tuple[str, int]
Headers = list[tuple[str, str]]


class Dispatch:
    """Sends answers within a budget of bytes. Only the event loop uses it."""

    def __init__(self, most_bytes: int, most_seconds: float | None = None) -> None:
        self._room, self._most_seconds = most_bytes, most_seconds
        self._overdue: set[Peer] = set()

    @property
    def is_full(self) -> bool:
        return self._room <= 0

    async def send(
        self,
        protocol: HTTPProtocol,
        answer: tuple[int, Headers, bytes | Outlet],
        peer: Peer,
        leaving: "asyncio.Future[None]",
    ) -> None:
        """Sends an answer. `leaving` is done when the connection ends."""
        (status, headers, body), sent = answer, 0
        try:
            transport = protocol.response_stream(status, [*headers, ("Connection", "close")])
            with suppress(TimeoutError):
                async with asyncio.timeout(self._most_seconds):
                    async for chunk in _chunks(body):
                        self._room -= _counted(sent + len(chunk)) - _counted(sent)
                        sent += len(chunk)
                        await transport.send_bytes(chunk)
                        if sent > LONGEST_STREAM or (sent > SHORT and self.is_full):
                            break
        finally:
            seconds = PATIENCE + sent / _SLOWEST_BYTES_A_SECOND
            deadline = leaving.get_loop().call_later(seconds, self._give_up_on, peer)
            leaving.add_done_callback(lambda _: self._release(sent, deadline, peer))

    def _release(self, sent: int, deadline: asyncio.TimerHandle, peer: Peer) -> None:
        self._room += _counted(sent)
        self._overdue.discard(peer)
        deadline.cancel()

    def _give_up_on(self, peer: Peer) -> None:
        # Finding a connection means looking at them all, so it is done for many at once.
        if not self._overdue:
            asyncio.get_running_loop().call_later(1, self._hang_up_on_the_overdue)
        self._overdue.add(peer)

    def _hang_up_on_the_overdue(self) -> None:
        overdue, self._overdue = self._overdue, set()
        _hang_up(overdue)


def _counted(size: int) -> int:
    return max(size - SHORT, 0)


async def _chunks(body: bytes | Outlet) -> AsyncIterator[bytes]:
    if isinstance(body, bytes):
        yield body
    else:
        async for chunk in body:
            yield chunk


def _hang_up(peers: Collection[Peer]) -> None:
    """Closes sockets, as granian cannot. Windows lists none, so there the total alone holds."""
    for number in (int(file.name) for file in Path("/dev/fd").glob("*")):
        with suppress(OSError):
            if stat.S_ISSOCK(os.fstat(number).st_mode):
                line = socket.socket(fileno=number)
                try:
                    if line.getpeername()[:2] in peers:
                        line.shutdown(socket.SHUT_RDWR)
                finally:
                    line.detach()
