"""A full hall: phones that open or follow a tournament's page, while its desk and tables score."""

import asyncio
import resource
import time
from collections.abc import Iterator
from itertools import count
from pathlib import Path
from statistics import mean, median
from typing import Self

from benchmarks.clients import Client
from benchmarks.ground import KINDS, databases, processor_seconds, serving, simulated
from tests.support.servers import FreshServer

PHONES, SECONDS_BETWEEN_VISITS = 200, 4
FOLLOWERS = 1_000
ROUNDS_PLAYED = 2
RESULTS, SECONDS_BETWEEN_RESULTS = 10, 2
MOVES_A_SECOND = 20


class Hall:
    """A published tournament in its third round, at tables of four."""

    def __init__(self, server: FreshServer, desk: Client, id: str) -> None:
        self.server, self._desk, self.path = server, desk, f"/tournaments/{id}"
        self._tables = count(1)

    @classmethod
    async def of(cls, server: FreshServer, players: int) -> Self:
        desk = await Client.open(server.port, server.token)
        plan = {"name": f"Open {players}", "game": "jungle-speed", "seed": 1, "rounds": 4}
        hall = cls(server, desk, id := (await desk.post("/tournaments", plan))["id"])
        names = [f"Player {number} of {players}" for number in range(players)]
        await desk.post(f"{hall.path}/people", {"change": "check_in", "players": names})
        await desk.post(f"/leagues/{id}", {"published": True}, "PATCH")
        for round in range(ROUNDS_PLAYED + 1):
            for command in ("seating", "start"):
                await desk.post(f"{hall.path}/{command}", {})
            hall._tables = count(1)
            for _ in range(players // 4 if round < ROUNDS_PLAYED else 0):
                await hall.enter_a_result()
        return hall

    async def enter_a_result(self) -> float:
        began, slip = time.perf_counter(), {"table": next(self._tables), "places": [2, 1, 4, 3]}
        await self._desk.post(f"{self.path}/result", slip)
        return time.perf_counter() - began


async def _at(moment: float) -> None:
    await asyncio.sleep(moment - time.perf_counter())


async def _scoring(hall: Hall) -> tuple[list[float], list[float]]:
    """How long each move and each of the desk's results took to be acknowledged."""
    began, scorer = time.perf_counter(), await Client.open(hall.server.port, hall.server.token)

    async def moves() -> list[float]:
        taken: list[float] = []
        for start, *log in simulated(20):
            path = f"/matches/{(await scorer.post('/matches', [start]))['id']}/events"
            for move in log[: RESULTS * SECONDS_BETWEEN_RESULTS * MOVES_A_SECOND - len(taken)]:
                await _at(began + len(taken) / MOVES_A_SECOND)
                sent = time.perf_counter()
                await scorer.post(path, move)
                taken.append(time.perf_counter() - sent)
        return taken

    async def results() -> list[float]:
        taken = []
        for number in range(RESULTS):
            await _at(began + number * SECONDS_BETWEEN_RESULTS)
            taken.append(await hall.enter_a_result())
        return taken

    return await asyncio.gather(moves(), results())


async def _visited(server: FreshServer) -> str:
    hall, statuses = await Hall.of(server, 128), []

    async def visit(first: float) -> None:
        phone = await Client.open(server.port, "")
        for number in count():
            await _at(first + number * SECONDS_BETWEEN_VISITS)
            statuses.append((await phone.page(hall.path)).status)

    alone = await _scoring(hall)
    firsts = (time.perf_counter() + n * SECONDS_BETWEEN_VISITS / PHONES for n in range(PHONES))
    phones = [asyncio.create_task(visit(first)) for first in firsts]
    watched = await _scoring(hall)
    assert all(phone.cancel() for phone in phones)
    ratios = [
        f"{what} {mean(after) * 1000:.1f} ms, {mean(after) / mean(before):.2f}x"
        for what, before, after in zip(("a move", "a result"), alone, watched, strict=True)
    ]
    refused = sum(status != 200 for status in statuses)
    return f"{refused} of {len(statuses):,} pages refused. On average {' and '.join(ratios)}"


async def _followed(server: FreshServer) -> str:
    hall = await Hall.of(server, 512)
    screens = [(server.token, f"{hall.path}/{view}") for view in ("desk", "projector")]
    feeds = []
    for token, path in [*screens, *[("", hall.path)] * FOLLOWERS]:
        feeds.append((await Client.open(server.port, token)).pushed(path))
        await anext(feeds[-1])
    used, began, delays = processor_seconds(server.process.pid), time.perf_counter(), []
    for number in range(1, RESULTS + 1):
        await _at(sent := began + number * SECONDS_BETWEEN_RESULTS)
        await asyncio.gather(hall.enter_a_result(), *(anext(feed) for feed in feeds))
        delays.append(time.perf_counter() - sent)
    await _at(began + (RESULTS + 1) * SECONDS_BETWEEN_RESULTS)
    share = (processor_seconds(server.process.pid) - used) / (RESULTS * SECONDS_BETWEEN_RESULTS)
    return (
        f"a result is on every screen in {median(delays):.2f} s, and {max(delays):.2f} s at worst. "
        f"The server uses {share:.0%} of a core"
    )


def measure(folder: Path) -> Iterator[str]:
    resource.setrlimit(resource.RLIMIT_NOFILE, (resource.getrlimit(resource.RLIMIT_NOFILE)[1],) * 2)
    for kind in KINDS:
        with databases(kind) as new, serving(folder / kind, new()) as server:
            yield f"{kind}, 128 players and {PHONES} phones: {asyncio.run(_visited(server))}"
            yield f"{kind}, 512 players and {FOLLOWERS:,} phones: {asyncio.run(_followed(server))}"
