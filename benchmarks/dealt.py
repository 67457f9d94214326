"""A hall of dealt tables: how long a flip takes to reach every screen of its table."""

import asyncio
import time
from collections.abc import Iterator
from contextlib import AsyncExitStack
from pathlib import Path
from statistics import quantiles

from benchmarks.clients import Client
from benchmarks.ground import KINDS, databases, serving
from benchmarks.phones import seated
from tests.support.servers import FreshServer

TABLES, PLAYERS, FLIPS = 50, 4, 60
_NO_ALL_FLIPS = {"deck": {"outward": 0, "colour": 0}}


async def _table(server: FreshServer, begins: float) -> list[float]:
    """Delays count from when a flip was due, so a slow answer cannot hide the next one's."""
    scorer, delays = await Client.open(server.port, server.token), []
    asked = {
        "game": "jungle-speed",
        "players": list(map(str, range(PLAYERS))),
        "options": _NO_ALL_FLIPS,
    }
    table = await scorer.post("/tables", asked)
    scorer.close()
    async with AsyncExitStack() as stack:
        phones = [
            await stack.enter_async_context(seated(server.port, table["id"], seat["token"]))
            for seat in table["seats"]
        ]
        await asyncio.gather(*(phone.sees(1) for phone in phones))
        for flip in range(FLIPS):
            await asyncio.sleep((due := begins + flip) - time.perf_counter())
            assert await phones[flip % PLAYERS].make("flip") == 200
            delays.append(max([await phone.sees(flip + 2) for phone in phones]) - due)
    return delays


async def _hall(server: FreshServer) -> list[float]:
    begins = time.perf_counter() + 8
    tables = await asyncio.gather(*(_table(server, begins + n / TABLES) for n in range(TABLES)))
    return [delay for delays in tables for delay in delays]


def measure(folder: Path) -> Iterator[str]:
    for kind in KINDS:
        with databases(kind) as new, serving(folder / kind, new()) as server:
            percentiles = quantiles(asyncio.run(_hall(server)), n=100)
        yield (
            f"{kind}, {TABLES} tables of {PLAYERS}, to the last screen: median "
            f"{percentiles[49] * 1000:.0f} ms, 99th percentile {percentiles[98] * 1000:.0f} ms"
        )
