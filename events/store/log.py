"""A club's append-only log. It is made of streams, such as the events of one match."""

import secrets
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby
from operator import itemgetter
from typing import Any

from sqlalchemy import Connection, String, bindparam, func, select, update

from events.formats.leaf import FORMAT, LeafWriter, canonical, leaf_hash, text_hash
from events.ledger.notes import Mark
from events.match.play import Part
from events.store.database import insert_all
from events.store.roles import Role
from events.store.stamps import now
from events.store.tables import clubs, events, texts

_STREAM = events.c.stream_id == bindparam("stream")
_LENGTH = select(func.coalesce(func.max(events.c.number), 0)).where(_STREAM)
_LAST_OWN = select(events.c.leaf_hash).where(events.c.stream_id == bindparam("club"))
_LAST_OWN = _LAST_OWN.order_by(events.c.number.desc()).limit(1)
_STATE = select(_LENGTH.scalar_subquery(), _LAST_OWN.scalar_subquery())
_LEAVES = (
    select(events.c.leaf)
    .where(_STREAM, events.c.number.between(bindparam("first"), bindparam("last")))
    .order_by(events.c.number)
)
_TEXTS = select(texts.c.hash, texts.c.text).where(texts.c.stream_id == bindparam("stream"))
_MANY = bindparam("streams", expanding=True, type_=String)
_LEAVES_OF_MANY = (
    select(events.c.stream_id, events.c.leaf)
    .where(events.c.stream_id.in_(_MANY))
    .order_by(events.c.stream_id, events.c.number)
)
_TEXTS_OF_MANY = select(texts.c.hash, texts.c.text).where(texts.c.stream_id.in_(_MANY))
_ADVANCE = (
    update(clubs)
    .where(clubs.c.id == bindparam("club"))
    .values(head=clubs.c.head + bindparam("count"))
    .returning(clubs.c.head)
)
_LAST_NUMBER = 2**31 - 1


@dataclass(frozen=True, slots=True)
class Recorder:
    """Who is writing to which club's log."""

    id: str
    club_id: str
    role: Role


def at_the_console(club_id: str) -> Recorder:
    """Whoever can run a command on the data is the club's organiser."""
    return Recorder("console", club_id, Role.ORGANISER)


class Entries:
    """Events on their way into one stream, with the personal texts that stay outside the log."""

    __slots__ = ("after", "kind", "leaves", "position", "receipt", "stream_id", "texts")

    def __init__(self, stream_id: str, after: int, kind: str = "match") -> None:
        self.stream_id = stream_id
        self.after = after
        self.kind = kind
        self.leaves: list[dict[str, Any]] = []
        self.texts: list[dict[str, Any]] = []
        self.position = 0
        """Where the first of them went, once they are appended."""
        self.receipt = Mark(0, b"")
        """The position and leaf hash of the last."""

    @property
    def writer(self) -> LeafWriter:
        return LeafWriter(self._conceal)

    def add(self, events: Iterable[Part]) -> None:
        self.leaves += map(self.writer.event, events)

    def _conceal(self, text: str) -> str:
        salt = secrets.token_bytes(16)
        digest = text_hash(salt, text)
        self.texts.append(
            {"stream_id": self.stream_id, "hash": digest, "salt": salt, "text": str(text)}
        )
        return digest


def append(connection: Connection, recorder: Recorder, *streams: Entries) -> int:
    """Returns the time with which they were stamped. Lock the club before reading the streams."""
    count = sum(len(entries.leaves) for entries in streams)
    return fill(connection, recorder, reserve(connection, recorder.club_id, count), *streams)


def fill(connection: Connection, recorder: Recorder, position: int, *streams: Entries) -> int:
    """As `append`, into positions that this transaction has reserved."""
    for entries in streams:
        entries.position = position
        position += len(entries.leaves)
    time = now()
    stamp = {
        "format": FORMAT,
        "club": recorder.club_id,
        "recorder": recorder.id,
        "role": str(recorder.role),
        "time": time,
    }
    insert_all(connection, events, (row for entries in streams for row in _rows(entries, stamp)))
    insert_all(connection, texts, (row for entries in streams for row in entries.texts))
    return time


def _rows(entries: Entries, stamp: Mapping[str, Any]) -> Iterator[dict[str, Any]]:
    stamp = {**stamp, entries.kind: entries.stream_id}
    owners = {"club_id": stamp["club"], "stream_id": entries.stream_id}
    for step, fields in enumerate(entries.leaves):
        place = {"position": entries.position + step, "number": entries.after + step + 1}
        leaf = canonical({**fields, **stamp, **place})
        yield {**owners, **place, "leaf": leaf, "leaf_hash": (digest := leaf_hash(leaf))}
    entries.receipt = Mark(place["position"], digest)


def reserve(connection: Connection, club_id: str, count: int) -> int:
    """The first of so many positions. It locks the club's head row until commit.

    So positions are gapless and in commit order. With a sequence, a reader could pass a number
    that commits later.
    """
    last: int = connection.execute(_ADVANCE, {"club": club_id, "count": count}).scalar_one()
    return last - count + 1


def lock(connection: Connection, club_id: str) -> None:
    """Keeps the club's other writers out until commit."""
    reserve(connection, club_id, 0)


def head(connection: Connection, club_id: str) -> int:
    return connection.scalar(select(clubs.c.head).where(clubs.c.id == club_id)) or 0


def length(connection: Connection, stream_id: str) -> int:
    count: int = connection.execute(_LENGTH, {"stream": stream_id}).scalar_one()
    return count


def receipt(connection: Connection, stream_id: str, number: int) -> Mark:
    query = select(events.c.position, events.c.leaf_hash).where(_STREAM, events.c.number == number)
    return Mark(*connection.execute(query, {"stream": stream_id}).one())


def last_own(connection: Connection, club_id: str) -> bytes | None:
    """The hash of the club's own last event."""
    mark: bytes | None = connection.scalar(_LAST_OWN, {"club": club_id})
    return mark


def state(connection: Connection, club_id: str, match_id: str) -> tuple[int, bytes | None]:
    """The match's length, and the club's own last event, which an erasure or a restore changes."""
    length, mark = connection.execute(_STATE, {"stream": match_id, "club": club_id}).one()
    return length, mark


def leaves(
    connection: Connection, stream_id: str, first: int = 1, last: int | None = None
) -> Sequence[bytes]:
    bounds = {"first": first, "last": _LAST_NUMBER if last is None else min(last, _LAST_NUMBER)}
    return connection.execute(_LEAVES, {"stream": stream_id, **bounds}).scalars().all()


def whole_streams(
    connection: Connection, stream_ids: Collection[str]
) -> Iterator[tuple[str, list[bytes], dict[str, str]]]:
    """Each one's id, leaves and texts."""
    own = {"streams": list(stream_ids)}
    rows = connection.execute(_LEAVES_OF_MANY, own).all()
    concealed = dict(connection.execute(_TEXTS_OF_MANY, own).all())
    for stream_id, stream in groupby(rows, itemgetter(0)):
        yield stream_id, list(map(itemgetter(1), stream)), concealed


def texts_of(connection: Connection, stream_id: str) -> dict[str, str]:
    """Read these after the leaves, so that every text that a leaf names is committed."""
    return dict(connection.execute(_TEXTS, {"stream": stream_id}).all())
