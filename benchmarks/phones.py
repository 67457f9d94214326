"""A simulated phone at a dealt table, which can be put behind a slow link."""

import asyncio
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from itertools import count

import msgspec

from benchmarks.clients import Client
from events.messages import Json

_IDS = count()


class Phone:
    def __init__(
        self, table: str, moves: Client, pongs: Client, feed: asyncio.StreamReader
    ) -> None:
        self._path, self._moves, self._pongs, self._feed = f"/tables/{table}", moves, pongs, feed
        self._shown: asyncio.Queue[tuple[Json, float]] = asyncio.Queue()
        self._pings: asyncio.Queue[int] = asyncio.Queue()
        self.table: Json = {"events": 0}
        self.drawn = 0.0

    async def listen(self) -> None:
        while line := await self._feed.readline():
            if line.startswith(b"data: {"):
                self._shown.put_nowait((msgspec.json.decode(line[6:]), time.perf_counter()))
            elif line.startswith(b"data: "):
                self._pings.put_nowait(int(line[6:]))

    async def answer_pings(self) -> None:
        while True:
            await self._pongs.tell(f"{self._path}/pongs", {"sent": await self._pings.get()})

    async def sees(self, events: int) -> float:
        """When the table first had so many events on its screen."""
        while self.table["events"] < events:
            self.table, self.drawn = await self._shown.get()
        return self.drawn

    async def make(self, kind: str) -> int:
        ms = round((time.perf_counter() - self.drawn) * 1000)
        move = {"type": kind, "id": str(next(_IDS)), "seen": self.table["events"], "ms": ms}
        return await self._moves.tell(f"{self._path}/moves", move)


@asynccontextmanager
async def seated(port: int, table: str, token: str) -> AsyncIterator[Phone]:
    clients = moves, pongs, follower = [await Client.open(port, token) for _ in range(3)]
    phone = Phone(table, moves, pongs, await follower.follow(f"/tables/{table}/feed"))
    tasks = [asyncio.create_task(work) for work in (phone.listen(), phone.answer_pings())]
    try:
        yield phone
    finally:
        for task in tasks:
            task.cancel()
        for client in clients:
            client.close()


@asynccontextmanager
async def delayed(port: int, round_trip: float) -> AsyncIterator[int]:
    """A port on loopback that passes every byte on to `port`, half of a round trip late."""

    async def carry(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        later = asyncio.get_running_loop().call_later
        while data := await reader.read(2**16):
            later(round_trip / 2, lambda data=data: writer.is_closing() or writer.write(data))
        later(round_trip, writer.close)

    async def connect(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        from_server, to_server = await asyncio.open_connection("127.0.0.1", port)
        # A link that is open at the end is cancelled, which asyncio would print as an error.
        with suppress(asyncio.CancelledError, ConnectionError):
            await asyncio.gather(carry(reader, to_server), carry(from_server, writer))

    async with await asyncio.start_server(connect, "127.0.0.1") as link:
        yield link.sockets[0].getsockname()[1]
        await asyncio.sleep(2 * round_trip + 0.1)
