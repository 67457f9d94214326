"""Stands between granian's event loop and the Flask application.

Requests run in threads, and strangers have only a few of their own, so that no crowd can keep a
scorer waiting. An open stream is served by the loop, and holds no thread.
"""

import asyncio
import logging
import sys
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from contextvars import Context
from dataclasses import dataclass
from typing import Any
from wsgiref.types import WSGIEnvironment

from cachetools import TTLCache
from flask import Flask
from granian.rsgi import HTTPProtocol, ProtocolClosed, Scope  # type: ignore[attr-defined]
from werkzeug.http import parse_cookie

from events.club.roles import Role
from events.store.database import OUTAGES
from service.auth.access import Caller
from service.auth.tokens import Holder, TokenKind
from service.auth.visitors import COOKIE
from service.context import EXTENSION
from service.live.outlets import OUTLET, Outlet
from service.server.dispatch import Dispatch, Headers
from service.server.intake import ALWAYS_TAKEN, Intake
from service.web import bodies
from service.web.bodies import LARGEST_BACKUP, LARGEST_IMPORT, largest_body
from service.web.media import FILE
from service.web.strangers import SENDER_LEFT, pace_of
from worker.changes import MOST_WAITERS

logger = logging.getLogger(__name__)

_WAYS_IN = ("/sign-in", "/join/", "/start/", "/table/")
_QUICK_PATHS = ("/static/", "/healthz", "/readyz", "/metrics", *_WAYS_IN)
_PATHS_OF_A_SEAT = ("/seat/", "/api/v1/tables/")
_STRANGERS_THREADS = 12
"""Each may hold one of the 24 connections to the database."""
_SECONDS_TO_REFUSE = 1
_MIB = 2**20

Answer = tuple[int, Headers, bytes | Outlet]


@dataclass(frozen=True, slots=True)
class _Lane:
    """What one kind of visitor has to itself."""

    readers: ThreadPoolExecutor
    writers: ThreadPoolExecutor
    intake: Intake
    dispatch: Dispatch


class Gateway:
    def __init__(self, app: Flask, on_start: Callable[[], None]) -> None:
        self._app, self._on_start, self._pace = app, on_start, pace_of(app)
        self._club = _Lane(
            ThreadPoolExecutor(MOST_WAITERS + 8, "reader"),
            ThreadPoolExecutor(64, "writer"),
            Intake(LARGEST_BACKUP + 8 * LARGEST_IMPORT),
            Dispatch(1024 * _MIB),
        )
        threads = ThreadPoolExecutor(_STRANGERS_THREADS, "stranger")
        self._strangers = _Lane(
            threads, threads, Intake(2 * LARGEST_IMPORT), Dispatch(256 * _MIB, 3600)
        )
        self._quick = ThreadPoolExecutor(8, "quick")
        self._lookups = ThreadPoolExecutor(4, "lookup")
        self._holders: TTLCache[int, Holder | None] = TTLCache(20_000, 30)

    def __rsgi_init__(self, loop: asyncio.AbstractEventLoop) -> None:
        self._on_start()

    async def __call__(self, scope: Scope, protocol: HTTPProtocol) -> None:
        try:
            with suppress(ProtocolClosed):
                await self._serve(scope, protocol)
        except Exception:
            logger.exception("A request failed outside the application")
            protocol.response_str(500, [], "Tablelog failed, and its log has the cause.")

    async def _serve(self, scope: Scope, protocol: HTTPProtocol) -> None:
        environ, leaving = _environ(scope), None
        is_of_a_club = bool(holder := await self._member_behind(environ))
        lane = self._club if is_of_a_club else self._strangers
        largest = largest_body(scope.path, bool(holder and holder.role is Role.ORGANISER))
        threads = lane.readers if scope.method == "GET" else lane.writers
        async with lane.intake.holding(environ, protocol, largest) as size:
            if is_of_a_club:
                self._pace.note_the_club_is_busy()
            elif scope.path.startswith(_QUICK_PATHS):
                threads = self._quick
            else:
                environ[SENDER_LEFT] = left = threading.Event()
                leaving = _when_they_leave(protocol)
                leaving.add_done_callback(lambda _: left.set())
            environ[bodies.NO_ROOM] = lane.dispatch.is_full and not is_of_a_club
            done: asyncio.Future[Answer] = asyncio.get_running_loop().create_future()
            threads.submit(Context().run, self._run, environ, done)
            status, headers, body = answer = await done
            was_in_vain = status == 429 or (status >= 400 and size > ALWAYS_TAKEN)
        if was_in_vain and not is_of_a_club:  # Or they would send it again at once, without end.
            await asyncio.sleep(_SECONDS_TO_REFUSE)
        if isinstance(body, Outlet) or (len(body) > bodies.SHORT and not is_of_a_club):
            await _send_at_length(
                lane, scope, protocol, answer, leaving or _when_they_leave(protocol)
            )
            return
        if leaving:
            leaving.cancel()
        if FILE in environ and status in (200, 206):
            protocol.response_file_range(status, headers, *environ[FILE])
        else:
            protocol.response_bytes(
                status, headers + [("Connection", "close")] * (bodies.REFUSAL in environ), body
            )

    async def _member_behind(self, environ: WSGIEnvironment) -> Holder | None:
        """Chooses a lane, and grants nothing. Anyone in the room can have a seat's link."""
        path, token = environ["PATH_INFO"], environ.get("HTTP_AUTHORIZATION", "").partition(" ")[2]
        if path.startswith("/seat/"):
            token = path.split("/")[2]
        if not (token := token or parse_cookie(environ).get(COOKIE)):
            return None
        try:
            holder = self._holders[hash(token)]
        except KeyError:
            if path.startswith(_QUICK_PATHS):
                return None
            try:
                look_up = asyncio.get_running_loop().run_in_executor
                holder = await look_up(self._lookups, self._holder_of, token)
            except OUTAGES:
                return None
            self._holders[hash(token)] = holder
        is_a_seat = holder and holder.kind is TokenKind.SEAT
        return None if is_a_seat and not path.startswith(_PATHS_OF_A_SEAT) else holder

    def _holder_of(self, token: str) -> Holder | None:
        return Caller.with_token(self._app.extensions[EXTENSION], token).visitor

    def _run(self, environ: WSGIEnvironment, answer: "asyncio.Future[Answer]") -> None:
        began: list[Any] = [500, []]

        def start_response(status: str, headers: Headers, *_: object) -> Any:
            began[:] = int(status[:3]), headers

        def reply(body: bytes | Outlet) -> None:
            answer.get_loop().call_soon_threadsafe(answer.set_result, (began[0], began[1], body))

        try:
            chunks: Any = self._app(environ, start_response)
            sized = any(name == "Content-Length" for name, _ in began[1])
            if FILE in environ and began[0] in (200, 206):
                whole: bytes | None = b""
            else:
                whole = b"".join(chunks) if sized or environ["REQUEST_METHOD"] == "HEAD" else None
        except BaseException as error:
            answer.get_loop().call_soon_threadsafe(answer.set_exception, error)
            return
        if whole is not None or began[0] in (204, 304):
            chunks.close()
            reply(whole or b"")
        elif outlet := environ.get(OUTLET):
            reply(outlet)
        else:
            reply(outlet := Outlet())
            _pour(chunks, outlet)


def _pour(chunks: Any, outlet: Outlet) -> None:
    try:
        for chunk in chunks:
            outlet.put(chunk)
    except Exception:
        logger.exception("An answer was broken off")
    finally:
        outlet.end()
        chunks.close()


def _environ(scope: Scope) -> WSGIEnvironment:
    host, _, port = scope.server.rpartition(":")
    environ: WSGIEnvironment = {
        "REQUEST_METHOD": scope.method,
        "SCRIPT_NAME": "",
        # granian has decoded the path already, and WSGI wants its UTF-8 bytes as Latin-1.
        "PATH_INFO": scope.path.encode().decode("latin-1"),
        "QUERY_STRING": scope.query_string,
        "SERVER_NAME": host,
        "SERVER_PORT": port,
        "SERVER_PROTOCOL": f"HTTP/{scope.http_version}",
        "REMOTE_ADDR": scope.client.rpartition(":")[0].strip("[]"),
        "wsgi.url_scheme": scope.scheme,
        "wsgi.errors": sys.stderr,
        "wsgi.input_terminated": True,
    }
    for name, value in scope.headers.items():
        # X_Forwarded_For must not pass for the header that a proxy sets.
        if "_" not in name:
            key = name.upper().replace("-", "_")
            key = key if key in ("CONTENT_TYPE", "CONTENT_LENGTH") else f"HTTP_{key}"
            between = "; " if name == "cookie" else ","
            environ[key] = f"{environ[key]}{between}{value}" if key in environ else value
    return environ


def _when_they_leave(protocol: HTTPProtocol) -> "asyncio.Future[None]":
    async def wait() -> None:
        await protocol.client_disconnect()

    return asyncio.create_task(wait())


async def _send_at_length(
    lane: _Lane,
    scope: Scope,
    protocol: HTTPProtocol,
    answer: Answer,
    leaving: "asyncio.Future[None]",
) -> None:
    host, _, port = scope.client.rpartition(":")
    with ExitStack() as closing:
        if isinstance(outlet := answer[2], Outlet):
            closing.callback(outlet.close)
            leaving.add_done_callback(lambda _: outlet.end())
        await lane.dispatch.send(protocol, answer, (host.strip("[]"), int(port)), leaving)
