"""Appends over HTTP with the worker running, beside a minimal Flask route, in turns."""

import asyncio
import json
import socket
import sys
import time
from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import median

from benchmarks.clients import Client
from benchmarks.ground import KINDS, databases, simulated
from events.messages import Json
from tests.support.servers import FreshServer, Process, eventually, free_port

TURNS = 7
TABLES = 8


async def _rate(port: int, token: str, logs: Sequence[Sequence[Json]]) -> float:
    async def score(share: Sequence[Sequence[Json]]) -> None:
        client = await Client.open(port, token)
        for start, *moves in share:
            match = await client.post("/matches", start)
            for move in moves:
                await client.post(f"/matches/{match['id']}/events", move)
        client.close()

    began = time.perf_counter()
    await asyncio.gather(*(score(logs[table::TABLES]) for table in range(TABLES)))
    return sum(map(len, logs)) / (time.perf_counter() - began)


def _turn(server: FreshServer, port: int, logs: Sequence[Sequence[Json]]) -> tuple[float, float]:
    own = asyncio.run(_rate(server.port, server.token, logs))
    # The rest of the worker's projecting and signing must not slow the minimal route.
    eventually(lambda: not any(json.load(server.open("/readyz"))["lag"].values()))
    return own, asyncio.run(_rate(port, server.token, logs))


def measure(folder: Path) -> Iterator[str]:
    logs = [log[:100] for log in simulated(60) if len(log) >= 100][: 3 * TABLES]
    for kind in KINDS:
        with databases(kind) as new:
            port, url = free_port(), new()
            command = [sys.executable, "-m", "benchmarks.floor", folder, str(port)]
            with (
                FreshServer(folder / kind, database_url=new(), rate_limit="1000000") as server,
                Process([*command, *filter(None, [url])]),
            ):
                eventually(
                    lambda p=port: socket.create_connection(("127.0.0.1", p)).close() is None
                )
                _warm_up, *turns = (_turn(server, port, logs) for _ in range(1 + TURNS))
        yield (
            f"{kind}, append over HTTP: {median(own for own, _ in turns):,.0f} a second, "
            f"{median(own / bare for own, bare in turns):.2f}x the minimal route's "
            f"{median(bare for _, bare in turns):,.0f}"
        )
