"""A club's append-only log. It is made of streams, such as the events of one match."""

import secrets
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from sqlalchemy import Connection, bindparam, func, insert, select, update

from events.formats.leaf import FORMAT, LeafWriter, canonical, leaf_hash, text_hash
from events.store.stamps import now
from events.store.tables import clubs, events, texts

_STREAM = events.c.stream_id == bindparam("stream")
_LENGTH = select(func.coalesce(func.max(events.c.number), 0)).where(_STREAM)
_LEAVES = (
    select(events.c.leaf)
    .where(_STREAM, events.c.number.between(bindparam("first"), bindparam("last")))
    .order_by(events.c.number)
)
_TEXTS = select(texts.c.hash, texts.c.text).where(texts.c.stream_id == bindparam("stream"))
_ADVANCE = (
    update(clubs)
    .where(clubs.c.id == bindparam("club"))
    .values(head=clubs.c.head + bindparam("count"))
    .returning(clubs.c.head)
)
_INSERT = insert(events)
_LAST_NUMBER = 2**31 - 1


@dataclass(frozen=True, slots=True)
class Recorder:
    """Who is writing to which club's log."""

    id: str
    club_id: str
    referee: bool


class Grown(Exception):
    """Another writer added to the stream after these events were judged."""


class Entries:
    """Events on their way into one stream, with the personal texts that stay outside the log."""

    def __init__(self, stream_id: str, after: int, kind: str = "match") -> None:
        self.stream_id = stream_id
        self.after = after
        self.writer = LeafWriter(self._conceal)
        self._kind = kind
        self._leaves: list[dict[str, Any]] = []
        self._texts: list[dict[str, Any]] = []

    def add(self, leaf: dict[str, Any]) -> None:
        self._leaves.append(leaf)

    def _conceal(self, text: str) -> str:
        salt = secrets.token_bytes(16)
        digest = text_hash(salt, text)
        self._texts.append(
            {"stream_id": self.stream_id, "hash": digest, "salt": salt, "text": str(text)}
        )
        return digest

    def append(self, connection: Connection, recorder: Recorder) -> tuple[int, int]:
        """Writes them, or raises Grown. Returns the position of the first, and the time."""
        before = _advance(connection, recorder.club_id, len(self._leaves)) - len(self._leaves)
        if self.after and length(connection, self.stream_id) != self.after:
            raise Grown
        time = now()
        stamp = {
            "format": FORMAT,
            "club": recorder.club_id,
            self._kind: self.stream_id,
            "recorder": recorder.id,
            "time": time,
        }
        owners = {"club_id": recorder.club_id, "stream_id": self.stream_id}
        rows = []
        for step, fields in enumerate(self._leaves, 1):
            place = {"position": before + step, "number": self.after + step}
            leaf = canonical(fields | stamp | place)
            rows.append({**owners, **place, "leaf": leaf, "leaf_hash": leaf_hash(leaf)})
        connection.execute(_INSERT, rows)
        if self._texts:
            connection.execute(insert(texts), self._texts)
        return before + 1, time


def _advance(connection: Connection, club_id: str, count: int) -> int:
    """Locks the club's head row until commit, so positions are gapless and in commit order.

    A sequence would not do: a reader could pass a number that commits later.
    """
    position: int = connection.execute(_ADVANCE, {"club": club_id, "count": count}).scalar_one()
    return position


def lock(connection: Connection, club_id: str) -> None:
    """Keeps the club's other writers out until commit."""
    _advance(connection, club_id, 0)


def head(connection: Connection, club_id: str) -> int:
    return connection.scalar(select(clubs.c.head).where(clubs.c.id == club_id)) or 0


def length(connection: Connection, stream_id: str) -> int:
    count: int = connection.execute(_LENGTH, {"stream": stream_id}).scalar_one()
    return count


def leaves(
    connection: Connection, stream_id: str, first: int = 1, last: int | None = None
) -> Sequence[bytes]:
    bounds = {"first": first, "last": _LAST_NUMBER if last is None else min(last, _LAST_NUMBER)}
    return connection.execute(_LEAVES, {"stream": stream_id, **bounds}).scalars().all()


def texts_of(connection: Connection, stream_id: str) -> dict[str, str]:
    """Read these after the leaves, so that every text that a leaf names is committed."""
    return dict(connection.execute(_TEXTS, {"stream": stream_id}).all())
