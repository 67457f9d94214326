"""Serves the application with granian, which runs it in a child process."""

import io
import multiprocessing
import multiprocessing.connection
import os
import signal
import socket
import sys
import threading
from collections.abc import Callable
from contextlib import AbstractContextManager, ExitStack
from dataclasses import replace
from functools import partial
from typing import Any

from flask import Flask
from granian import Granian
from granian.constants import HTTPModes, Interfaces
from granian.log import LogLevels

from service.application.installation import installation
from service.auth.throttle import MOST_STREAMS
from service.server import logs
from service.server.gateway import Gateway
from service.settings import Settings
from service.wiring import Tablelog, wire

MOST_CONNECTIONS = 3 * MOST_STREAMS
AppFactory = Callable[[Tablelog], AbstractContextManager[Flask]]


def free_address(host: str, port: int) -> tuple[str, int]:
    """Raises OSError if it is taken. granian would share the port with the other server."""
    family, kind, _, _, address = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)[0]
    with socket.socket(family, kind) as probe:
        if os.name == "posix":
            probe.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        probe.bind(address)
        return probe.getsockname()[0], probe.getsockname()[1]


def claim(address: str, port: int) -> socket.socket:
    """Raises OSError while another Tablelog holds its claim, even if it is not yet listening.

    It binds the same port for UDP, which granian does not use, and which cannot be shared.
    """
    family = socket.AF_INET6 if ":" in address else socket.AF_INET
    (held := socket.socket(family, socket.SOCK_DGRAM)).bind((address, port))
    return held


def serve(
    create_app: AppFactory,
    settings: Settings,
    host: str,
    port: int,
    greeting: str,
    until_closed: Any = None,
) -> None:
    """Serves until a signal comes, or until the other end of the pipe `until_closed` closes."""
    _allow_open_files()
    granian = Granian(
        "tablelog",
        address=host,
        port=port,
        interface=Interfaces.RSGI,
        http=HTTPModes.http1,
        websockets=False,
        blocking_threads=1,
        backpressure=MOST_CONNECTIONS,
        backlog=4_096,
        log_level=LogLevels.error,
        workers_kill_timeout=10,
    )

    def stop_then() -> None:
        multiprocessing.connection.wait([until_closed])
        granian.signal_handler_interrupt()  # type: ignore[no-untyped-call]

    if until_closed:
        threading.Thread(target=stop_then, daemon=True).start()
    load = partial(_load, create_app, replace(settings, listens_on=host), greeting)
    granian.serve(target_loader=load, wrap_loader=False)


def _allow_open_files() -> None:
    """Raises the limit of open files. Each connection is one, and macOS begins with 256."""
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        # macOS calls its hard limit infinite, and refuses more than 10,240.
        wanted = 10_240 if hard == resource.RLIM_INFINITY else min(hard, 2 * MOST_CONNECTIONS)
        resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, wanted), hard))


def _load(create_app: AppFactory, settings: Settings, greeting: str) -> Gateway:
    # On Windows this process starts afresh, and its output may be a file in a narrow encoding.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    logs.set_up(settings.log_level)
    # A request yields at each query. Behind a long replay, it would wait 5 ms each time.
    sys.setswitchinterval(0.0005)
    running = ExitStack()
    tablelog = running.enter_context(wire(settings))
    running.enter_context(tablelog.projecting())
    running.enter_context(installation.backing_up(tablelog))
    app = running.enter_context(create_app(tablelog))

    def on_start() -> None:
        _at_shutdown(first=tablelog.changes.close, last=running.close)
        if greeting:
            print(greeting, flush=True)

    return Gateway(app, on_start)


def _at_shutdown(first: Callable[[], None], last: Callable[[], None]) -> None:
    """Calls `first` on a signal, and `last` once the requests have ended.

    Call it after granian has set its own signal handlers, which still run. If the parent is killed
    outright, the child goes too, or it would keep the port.
    """
    parent = multiprocessing.parent_process()
    assert parent
    signals, wake_up = socket.socketpair()

    def on_signal(granians: Any, *arguments: object) -> None:
        wake_up.send(b"!")
        granians(*arguments)

    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, partial(on_signal, signal.getsignal(number)))

    def watch() -> None:
        if signals not in multiprocessing.connection.wait([signals, parent.sentinel]):
            os._exit(1)
        first()
        threading.main_thread().join()
        last()

    threading.Thread(target=watch, name="shutdown").start()
