"""Stands between granian's event loop and the Flask application.

Requests run in threads, and strangers have only a few of their own, so that no crowd can keep a
scorer waiting. An open stream is served by the loop, and holds no thread.
"""

import asyncio
import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from contextvars import Context
from tempfile import SpooledTemporaryFile
from typing import IO, Any
from urllib.parse import unquote
from wsgiref.types import WSGIApplication, WSGIEnvironment

from cachetools import LRUCache
from granian.rsgi import HTTPProtocol, ProtocolClosed, Scope  # type: ignore[attr-defined]
from werkzeug.http import parse_cookie

from service.auth.visitors import COOKIE, SIGNED_IN
from service.http.bodies import largest_body
from service.http.media import FILE
from service.http.outlets import OUTLET, Outlet
from worker.changes import MOST_STRANGERS_WAITING, MOST_WAITERS

_IN_MEMORY = 2**20
_UNCHECKED_PATHS = ("/static/", "/healthz", "/readyz", "/metrics", "/sign-in", "/join/", "/start/")

Answer = tuple[int, list[tuple[str, str]], bytes | Outlet]


class Gateway:
    def __init__(self, app: WSGIApplication, on_start: Callable[[], None]) -> None:
        self._app, self._on_start = app, on_start
        self._writers = ThreadPoolExecutor(64, "writer")
        self._readers = ThreadPoolExecutor(MOST_WAITERS + 8, "reader")
        self._newcomers = ThreadPoolExecutor(8, "newcomer")
        self._strangers = ThreadPoolExecutor(MOST_STRANGERS_WAITING + 2, "stranger")
        self._signed_in: LRUCache[int, bool] = LRUCache(20_000)

    def __rsgi_init__(self, loop: asyncio.AbstractEventLoop) -> None:
        self._on_start()

    async def __call__(self, scope: Scope, protocol: HTTPProtocol) -> None:
        environ = _environ(scope)
        token = environ.get("HTTP_AUTHORIZATION") or parse_cookie(environ).get(COOKIE)
        with suppress(ProtocolClosed):
            largest = largest_body(scope.path, bool(token and self._signed_in.get(hash(token))))
            environ["wsgi.input"] = await _body(environ, protocol, largest)
            answer: asyncio.Future[Answer] = asyncio.get_running_loop().create_future()
            self._lane(environ, token).submit(Context().run, self._run, environ, answer)
            status, headers, body = await answer
            if token and SIGNED_IN in environ:
                self._signed_in[hash(token)] = environ[SIGNED_IN]
            if FILE in environ and status in (200, 206):
                protocol.response_file_range(status, headers, *environ[FILE])
            elif isinstance(body, bytes):
                protocol.response_bytes(status, headers, body)
            else:
                await _stream(protocol, status, headers, body)

    def _lane(self, environ: WSGIEnvironment, token: str | None) -> ThreadPoolExecutor:
        """It goes by what the same credentials turned out to be last time, and grants nothing."""
        signed_in = self._signed_in.get(hash(token)) if token else False
        if signed_in:
            return self._readers if environ["REQUEST_METHOD"] == "GET" else self._writers
        quick = environ["PATH_INFO"].startswith(_UNCHECKED_PATHS)
        return self._newcomers if signed_in is None or quick else self._strangers

    def _run(self, environ: WSGIEnvironment, answer: "asyncio.Future[Answer]") -> None:
        began: list[Any] = [500, []]

        def start_response(status: str, headers: list[tuple[str, str]], *_: object) -> Any:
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
    finally:
        outlet.end()
        chunks.close()


def _environ(scope: Scope) -> WSGIEnvironment:
    host, _, port = scope.server.rpartition(":")
    environ: WSGIEnvironment = {
        "REQUEST_METHOD": scope.method,
        "SCRIPT_NAME": "",
        "PATH_INFO": unquote(scope.path, "latin-1"),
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


async def _body(environ: WSGIEnvironment, protocol: HTTPProtocol, largest: int) -> IO[bytes]:
    """It is read before a thread is taken, so that a slow sender holds none."""
    body: IO[bytes] = SpooledTemporaryFile(_IN_MEMORY)  # noqa: SIM115
    declared = int(environ.get("CONTENT_LENGTH", 0))
    if 0 < declared <= largest or "HTTP_TRANSFER_ENCODING" in environ:
        async for chunk in protocol:
            body.write(chunk)
            if body.tell() > largest or body.tell() == declared:
                break
    body.seek(0)
    return body


async def _stream(
    protocol: HTTPProtocol, status: int, headers: list[tuple[str, str]], outlet: Outlet
) -> None:
    async def end_when_they_leave() -> None:
        await protocol.client_disconnect()
        outlet.end()

    leaving = asyncio.create_task(end_when_they_leave())
    try:
        transport = protocol.response_stream(status, headers)
        async for chunk in outlet:
            await transport.send_bytes(chunk)
    finally:
        leaving.cancel()
        outlet.close()
