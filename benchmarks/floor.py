"""The floor: the bare driver, writing and reading the bytes that Tablelog stored.

Run as a program, it serves a minimal Flask route that does one durable insert.
"""

import gc
import sqlite3
import sys
import threading
from collections.abc import Iterable, Sequence
from contextlib import closing, nullcontext
from hashlib import sha256
from itertools import count
from pathlib import Path
from typing import Any, cast
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

import psycopg
from flask import Flask, request
from granian import Granian
from granian.constants import HTTPModes, Interfaces
from granian.log import LogLevels


class Floor:
    def __init__(self, folder: Path, url: str | None = None) -> None:
        self._sqlite = url is None
        self._database: Any
        if url:
            self._database = psycopg.connect(url, autocommit=True)
        else:
            self._database = sqlite3.connect(folder / "floor.sqlite3", check_same_thread=False)
            self._database.executescript("PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL")

    def create(self) -> None:
        columns = "stream bigint, number integer, leaf bytea, hash bytea"
        self._database.execute(f"CREATE TABLE floor ({columns}, PRIMARY KEY (stream, number))")

    def write(self, stream: int, leaves: Sequence[bytes], first: int = 1) -> None:
        rows = [
            (stream, n, one, sha256(b"\0" + one).digest()) for n, one in enumerate(leaves, first)
        ]
        if self._sqlite:
            self._database.executemany("INSERT INTO floor VALUES (?, ?, ?, ?)", rows)
            self._database.commit()
        elif len(rows) == 1:
            self._database.execute("INSERT INTO floor VALUES (%s, %s, %s, %s)", rows[0])
        else:
            with self._database.cursor().copy("COPY floor FROM STDIN") as copy:
                for row in rows:
                    copy.write_row(row)

    def read(self, stream: int) -> list[Any]:
        if not self._sqlite:
            return self._rows("SELECT leaf FROM floor WHERE stream = %s ORDER BY number", stream)
        leaves = "SELECT leaf FROM floor WHERE stream = ? ORDER BY number"
        return self._rows(f"SELECT group_concat(leaf) FROM ({leaves})", stream)

    def check(self) -> int:
        rows = self._rows("SELECT leaf, hash FROM floor")
        assert all(sha256(b"\0" + leaf).digest() == digest for leaf, digest in rows)
        return len(rows)

    def _rows(self, query: str, *values: object) -> list[Any]:
        binary = {} if self._sqlite else {"binary": True}
        return self._database.execute(query, values, **binary).fetchall()

    def close(self) -> None:
        self._database.close()


def minimal_app(folder: Path, url: str | None) -> Flask:
    app, own, streams = Flask(__name__), threading.local(), count()
    (shared := Floor(folder, url)).create()
    one_writer = nullcontext() if url else threading.Lock()

    @app.post("/<path:_>")
    def insert(_: str) -> tuple[dict[str, int], int]:
        if not hasattr(own, "floor"):
            own.floor = Floor(folder, url) if url else shared
        with one_writer:
            own.floor.write(stream := next(streams), [request.get_data()])
        return {"id": stream}, 201

    return app


def in_one_piece(app: Flask) -> WSGIApplication:
    """granian sends a list at once, and passes anything else to another thread piece by piece."""

    def application(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        sized = False

        def start(status: str, headers: list[tuple[str, str]], *error: Any) -> Any:
            nonlocal sized
            sized = any(name == "Content-Length" for name, _ in headers)
            return start_response(status, headers, *error)

        body: Any = app(environ, start)
        if not sized:
            return cast(Iterable[bytes], body)
        with closing(body):
            return list(body)

    return application


if __name__ == "__main__":
    gc.set_threshold(50_000, 20, 20)  # As in Tablelog's server.
    _, folder, port, *url = sys.argv
    Granian(
        "floor",
        port=int(port),
        interface=Interfaces.WSGI,
        http=HTTPModes.http1,
        blocking_threads=64,
        log_level=LogLevels.error,
    ).serve(
        target_loader=lambda: in_one_piece(minimal_app(Path(folder), *url or [None])),
        wrap_loader=False,
    )
