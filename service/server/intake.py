"""Takes a request's body in before a thread is given to it, so that a slow sender holds none."""

import asyncio
import logging
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager, suppress
from tempfile import SpooledTemporaryFile
from typing import IO
from wsgiref.types import WSGIEnvironment

from granian.rsgi import HTTPProtocol  # type: ignore[attr-defined]
from werkzeug.exceptions import RequestTimeout

from events.refusals import Unavailable
from service.web.bodies import DISK_FULL, REFUSAL

logger = logging.getLogger(__name__)

PATIENCE = 20
"""In seconds. A sender may be silent for so long, or so far behind the slowest rate."""

_SLOWEST_BYTES_A_SECOND = 8 * 2**10
_IN_MEMORY = 2**20
ALWAYS_TAKEN = 16 * 2**10
"""So much of a body is not counted, so that nobody can keep others from signing in or scoring."""


class Intake:
    """Takes bodies in, within a budget of bytes. Only the event loop uses it."""

    def __init__(self, most_bytes: int) -> None:
        self._room = most_bytes

    @asynccontextmanager
    async def holding(
        self, environ: WSGIEnvironment, protocol: HTTPProtocol, largest: int
    ) -> AsyncIterator[int]:
        """Gives the body's size. The application meets any refusal when it asks for the body."""
        body: IO[bytes] = SpooledTemporaryFile(_IN_MEMORY)  # noqa: SIM115
        environ["wsgi.input"], size, counted = body, 0, 0
        try:
            with _noting_a_refusal(environ):
                async for chunk in _in_time(environ, protocol, largest):
                    more = max((size := size + len(chunk)) - ALWAYS_TAKEN, 0) - counted
                    if more > self._room:
                        raise Unavailable(
                            "The server is receiving too much. Try again in a moment."
                        )
                    self._room, counted = self._room - more, counted + more
                    body.write(chunk)
                body.seek(0)
            if REFUSAL in environ:
                self._drop(body, counted)
                counted = 0
            yield size
        finally:
            self._drop(body, counted)

    def _drop(self, body: IO[bytes], counted: int) -> None:
        self._room += counted
        with suppress(OSError):  # A full disk refuses what was still buffered.
            body.close()


async def _in_time(
    environ: WSGIEnvironment, protocol: HTTPProtocol, largest: int
) -> AsyncIterator[bytes]:
    declared, clock = int(environ.get("CONTENT_LENGTH", 0)), asyncio.get_running_loop().time
    if not (0 < declared <= largest or "HTTP_TRANSFER_ENCODING" in environ):
        return
    chunks, size, began = aiter(protocol), 0, clock()
    while size <= largest and not 0 < declared == size:
        async with asyncio.timeout_at(
            min(clock(), began + size / _SLOWEST_BYTES_A_SECOND) + PATIENCE
        ):
            try:
                chunk = await anext(chunks)  # With a default, granian's could not be cancelled.
            except StopAsyncIteration:
                return
        size += len(chunk)
        yield chunk


@contextmanager
def _noting_a_refusal(environ: WSGIEnvironment) -> Iterator[None]:
    try:
        yield
    except TimeoutError:
        environ[REFUSAL] = RequestTimeout()
    except Unavailable as refusal:
        environ[REFUSAL] = refusal
    except OSError as error:
        logger.error("A request's body could not be kept: %s", error)
        environ[REFUSAL] = Unavailable(DISK_FULL)
