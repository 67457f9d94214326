"""HTTP clients that cost little, as they share two cores with the server."""

import asyncio
from typing import Any, Self

import msgspec


class Client:
    def __init__(
        self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter, token: str
    ) -> None:
        self._reader, self._writer, self._token = reader, writer, token

    @classmethod
    async def open(cls, port: int, token: str) -> Self:
        return cls(*await asyncio.open_connection("127.0.0.1", port), token)

    async def _ask(self, method: str, path: str, body: bytes = b"") -> bytes:
        head = (
            f"{method} /api/v1{path} HTTP/1.1\r\nHost: bench\r\nContent-Length: {len(body)}\r\n"
            f"Authorization: Bearer {self._token}\r\n\r\n"
        )
        self._writer.write(head.encode() + body)
        answer = await self._reader.readuntil(b"\r\n\r\n")
        assert answer[9:11] == b"20", answer
        return answer

    async def post(self, path: str, body: object) -> Any:
        head = await self._ask("POST", path, msgspec.json.encode(body))
        length = int(head.lower().partition(b"content-length: ")[2].partition(b"\r")[0])
        return msgspec.json.decode(await self._reader.readexactly(length))

    async def follow(self, path: str) -> asyncio.StreamReader:
        await self._ask("GET", path)
        return self._reader

    def close(self) -> None:
        self._writer.close()
