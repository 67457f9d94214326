"""Fair duels: how often the quicker reaction wins, when one player's link is slower."""

import asyncio
import time
from collections.abc import Iterator
from pathlib import Path
from random import Random

from benchmarks.clients import Client
from benchmarks.ground import serving
from benchmarks.phones import Phone, delayed, seated
from tests.support.servers import FreshServer

ROUND_TRIPS = (0, 0.05, 0.15, 0.25)
TABLES, DUELS_A_TABLE = 10, 25
SOONER = 0.03
_ALWAYS_A_DUEL = {"deck": {"shapes": 1, "colours": 400, "inward": 0, "outward": 0, "colour": 0}}


async def _duel(phones: list[Phone], events: int, random: Random) -> bool:
    for count in (events, events + 1):
        await asyncio.gather(*(phone.sees(count) for phone in phones))
        await phones[int(phones[0].table["view"]["next"])].make("flip")
    quicker, reaction = random.randrange(2), random.uniform(0.25, 0.6)

    async def react(seat: int) -> None:
        at = await phones[seat].sees(events + 2) + reaction + SOONER * (seat != quicker)
        await asyncio.sleep(at - time.perf_counter())
        await phones[seat].make("grab")

    await asyncio.gather(react(0), react(1))
    await phones[0].sees(events + 3)
    return bool(phones[0].table["view"]["claim"]["player"] == str(quicker))


async def _table(server: FreshServer, slow_port: int, seed: int) -> int:
    """Either seat may have the slow link, and either may be the quicker."""
    scorer, random = await Client.open(server.port, server.token), Random(seed)
    table = await scorer.post(
        "/tables", {"game": "jungle-speed", "players": ["0", "1"], "options": _ALWAYS_A_DUEL}
    )
    scorer.close()
    ports = random.sample((server.port, slow_port), 2)
    one, other = (
        seated(port, table["id"], seat["token"])
        for port, seat in zip(ports, table["seats"], strict=True)
    )
    async with one as first, other as second:
        return sum([await _duel([first, second], 1 + 3 * n, random) for n in range(DUELS_A_TABLE)])


async def _won(server: FreshServer, round_trip: float) -> int:
    async with delayed(server.port, round_trip) as port:
        return sum(await asyncio.gather(*(_table(server, port, seed) for seed in range(TABLES))))


def measure(folder: Path) -> Iterator[str]:
    with serving(folder, None) as server:
        for round_trip in ROUND_TRIPS:
            won, duels = asyncio.run(_won(server, round_trip)), TABLES * DUELS_A_TABLE
            yield f"{round_trip * 1000:.0f} ms more round trip: the quicker won {won} of {duels}"
