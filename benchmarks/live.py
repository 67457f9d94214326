"""A busy hall: how long an event takes to reach its viewers and their scoreboards."""

import asyncio
import re
import time
from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import quantiles

from benchmarks.clients import Client
from benchmarks.ground import KINDS, databases, processor_seconds, serving, simulated
from events.messages import Json
from tests.support.servers import FreshServer

TABLES = 100
VIEWERS_A_TABLE = 2
EVENTS_A_TABLE = 60
SECONDS_APART = 0.5
_BEGUN = 50
_AS_OF = re.compile(rb'data: \{"as_of":(\d+)')


async def _table(server: FreshServer, log: Sequence[Json], begins: float) -> list[float]:
    """Delays count from when an event was due, so a slow answer cannot hide the next one's."""
    scorer = await Client.open(server.port, server.token)
    path = f"/matches/{(await scorer.post('/matches', log[:_BEGUN]))['id']}"
    due = {_BEGUN + 1 + n: begins + n * SECONDS_APART for n in range(EVENTS_A_TABLE)}

    async def score() -> list[float]:
        for number, when in due.items():
            await asyncio.sleep(when - time.perf_counter())
            await scorer.post(f"{path}/events", log[number - 1])
        scorer.close()
        return []

    async def view() -> list[float]:
        """A scoreboard comes after the events that it reflects, so this times both."""
        viewer, delays = await Client.open(server.port, server.token), []
        feed = await viewer.follow(f"{path}/feed?after={_BEGUN}")
        while len(delays) < EVENTS_A_TABLE:
            if found := _AS_OF.match(await feed.readline()):
                reached = range(_BEGUN + 1 + len(delays), int(found[1]) + 1)
                delays += [time.perf_counter() - due[number] for number in reached]
        viewer.close()
        return delays

    seen = await asyncio.gather(score(), *(view() for _ in range(VIEWERS_A_TABLE)))
    return [delay for delays in seen for delay in delays]


async def _hall(server: FreshServer, logs: Sequence[Sequence[Json]]) -> list[float]:
    begins = time.perf_counter() + 5
    tables = (
        _table(server, log, begins + n * SECONDS_APART / TABLES) for n, log in enumerate(logs)
    )
    return [delay for delays in await asyncio.gather(*tables) for delay in delays]


def measure(folder: Path) -> Iterator[str]:
    logs = [log for log in simulated(300) if len(log) >= _BEGUN + EVENTS_A_TABLE][:TABLES]
    for kind in KINDS:
        with databases(kind) as new, serving(folder / kind, new()) as server:
            time.sleep(2)
            used = processor_seconds(server.process.pid)
            time.sleep(15)
            idle = (processor_seconds(server.process.pid) - used) / 15
            percentiles = quantiles(asyncio.run(_hall(server, logs)), n=100)
        yield (
            f"{kind}, {len(logs)} tables and {len(logs) * VIEWERS_A_TABLE} viewers: median "
            f"{percentiles[49] * 1000:.0f} ms, 99th percentile {percentiles[98] * 1000:.0f} ms. "
            f"Idle, the server uses {idle:.1%} of a core"
        )
