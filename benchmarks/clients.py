"""HTTP clients that cost little, as they share two cores with the server."""

import asyncio
import zlib
from collections.abc import AsyncIterator
from typing import Any, NamedTuple, Self

import msgspec


class Page(NamedTuple):
    status: int
    body: bytes


class Client:
    """With an empty token it is a stranger."""

    def __init__(
        self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter, token: str
    ) -> None:
        self._reader, self._writer = reader, writer
        self._credentials = f"Authorization: Bearer {token}\r\n" if token else ""

    @classmethod
    async def open(cls, port: int, token: str) -> Self:
        return cls(*await asyncio.open_connection("127.0.0.1", port), token)

    async def _ask(self, method: str, path: str, body: bytes = b"", headers: str = "") -> bytes:
        head = f"{method} {path} HTTP/1.1\r\nHost: bench\r\nContent-Length: {len(body)}\r\n"
        self._writer.write(f"{head}{self._credentials}{headers}\r\n".encode() + body)
        return await self._reader.readuntil(b"\r\n\r\n")

    async def _body(self, head: bytes) -> bytes:
        length = int(head.lower().partition(b"content-length: ")[2].partition(b"\r")[0])
        return await self._reader.readexactly(length)

    async def post(self, path: str, body: object, method: str = "POST") -> Any:
        as_json = "Content-Type: application/json\r\n"
        head = await self._ask(method, f"/api/v1{path}", msgspec.json.encode(body), as_json)
        answer = await self._body(head)
        assert head[9:11] == b"20", answer
        return msgspec.json.decode(answer)

    async def tell(self, path: str, body: object) -> int:
        """As `post`, where only the status matters."""
        head = await self._ask("POST", f"/api/v1{path}", msgspec.json.encode(body))
        if (status := int(head[9:12])) != 204:
            await self._body(head)
        return status

    async def follow(self, path: str) -> asyncio.StreamReader:
        head = await self._ask("GET", f"/api/v1{path}")
        assert head[9:12] == b"200", head
        return self._reader

    async def page(self, path: str) -> Page:
        """As a phone with nothing in its cache gets it."""
        head = await self._ask("GET", path, headers="Accept-Encoding: gzip\r\n")
        return Page(int(head[9:12]), await self._body(head))

    async def pushed(self, path: str) -> AsyncIterator[bytes]:
        """The page, and then each of its changes."""
        wanted = "Accept: text/event-stream\r\nAccept-Encoding: gzip\r\n"
        head = await self._ask("GET", path, headers=wanted)
        assert head[9:12] == b"200", head
        unpacker = zlib.decompressobj(wbits=31)
        while size := int(await self._reader.readline(), 16):
            text = unpacker.decompress((await self._reader.readexactly(size + 2))[:-2])
            if b"event: page" in text:
                yield text

    def close(self) -> None:
        self._writer.close()
