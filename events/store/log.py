"""A club's append-only log. It is made of streams, such as the events of one match."""

import re
import secrets
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import chain, groupby
from operator import itemgetter
from typing import Any

from sqlalchemy import (
    ColumnElement,
    Connection,
    LargeBinary,
    ScalarSelect,
    String,
    bindparam,
    cast,
    func,
    select,
    update,
)

from events.club.roles import Recorder
from events.formats.leaf import FORMAT, LeafWriter, leaf_form, leaf_hash, text_hash
from events.ledger.notes import Mark
from events.match.play import Part
from events.stamps import now
from events.store.database import appended_by
from events.store.driver import Prepared, insert_all, insert_tuples
from events.store.tables import clubs, events, texts

_STREAM = events.c.stream_id == bindparam("stream")
_length = select(func.coalesce(func.max(events.c.number), 0)).where(_STREAM)
_last_own = select(events.c.leaf_hash).where(events.c.stream_id == bindparam("club"))
_last_own = _last_own.order_by(events.c.number.desc()).limit(1)
_LENGTH, _LAST_OWN = Prepared(_length), Prepared(_last_own)
_STATE = Prepared(select(_length.scalar_subquery(), _last_own.scalar_subquery()))
_HEAD = Prepared(select(clubs.c.head).where(clubs.c.id == bindparam("club")))
_WANTED = _STREAM & events.c.number.between(bindparam("first"), bindparam("last"))
_LEAVES = Prepared(select(events.c.leaf).where(_WANTED).order_by(events.c.number))
# Python's SQLite driver gives other threads a turn at each row, so a busy server reads one row.
# A leaf holds no line break. The numbers come too, because group_concat promises no order.
_JOINED = Prepared(
    select(
        cast(func.group_concat(events.c.leaf, "\n"), LargeBinary),
        func.group_concat(events.c.number),
    ).where(_WANTED)
)
_TEXTS = Prepared(
    select(texts.c.hash, texts.c.text).where(texts.c.stream_id == bindparam("stream"))
)
_MANY = bindparam("streams", expanding=True, type_=String)
_LEAVES_OF_MANY = (
    select(events.c.stream_id, events.c.leaf)
    .where(events.c.stream_id.in_(_MANY))
    .order_by(events.c.stream_id, events.c.number)
)
_TEXTS_OF_MANY = select(*texts.c["stream_id", "hash", "text"]).where(texts.c.stream_id.in_(_MANY))
_ADVANCE = Prepared(
    update(clubs)
    .where(clubs.c.id == bindparam("club"))
    .values(head=clubs.c.head + bindparam("count"))
    .returning(clubs.c.head)
)
_LAST_NUMBER = 2**31 - 1
_TEXT_HASH = re.compile(rb'"([0-9a-f]{64})"')
_MOST_LOOKED_UP = 500


class PendingEvents:
    """Events on their way into one stream, with the personal texts that stay outside the log."""

    __slots__ = (
        "about",
        "after",
        "events",
        "kind",
        "opening",
        "position",
        "receipt",
        "stream_id",
        "texts",
    )

    def __init__(self, stream_id: str, after: int, kind: str = "match") -> None:
        self.stream_id = stream_id
        self.about = stream_id
        """The match or the club whose followers are told of them."""
        self.after = after
        self.kind = kind
        self.events: list[bytes] = []
        self.opening: dict[str, Any] = {}
        """What the first leaf holds besides."""
        self.texts: list[dict[str, Any]] = []
        self.position = 0
        """Where the first of them went, once they are appended."""
        self.receipt = Mark(0, b"")
        """The position and leaf hash of the last."""

    @property
    def writer(self) -> LeafWriter:
        return LeafWriter(self._conceal)

    def add(self, events: Iterable[Part]) -> None:
        self.events += self.writer.events(events)

    def _conceal(self, text: str) -> str:
        salt = secrets.token_bytes(16)
        digest = text_hash(salt, text)
        self.texts.append(
            {"stream_id": self.stream_id, "hash": digest, "salt": salt, "text": str(text)}
        )
        return digest


def append(connection: Connection, recorder: Recorder, *streams: PendingEvents) -> int:
    """Returns the time with which they were stamped. Lock the club before reading the streams."""
    count = sum(len(entries.events) for entries in streams)
    first = reserve(connection, recorder.club_id, count)
    return fill(connection, first, [(recorder, entries) for entries in streams])


def fill(
    connection: Connection, position: int, streams: Sequence[tuple[Recorder, PendingEvents]]
) -> int:
    """As `append`, into positions that this transaction has reserved.

    Every event is written here, so every event is announced.
    """
    time, appended = now(), appended_by(connection)
    for recorder, entries in streams:
        entries.position = position
        position += len(entries.events)
        # Nobody can follow a match that is only now begun, so one stands for a whole import.
        if not entries.opening or entries is streams[-1][1]:
            appended.add((recorder.club_id, entries.about))
    insert_tuples(connection, events, chain.from_iterable(_rows(*one, time) for one in streams))
    insert_all(connection, texts, (row for _, entries in streams for row in entries.texts))
    return time


def _rows(recorder: Recorder, entries: PendingEvents, time: int) -> Iterator[tuple[Any, ...]]:
    club_id, stream_id = recorder.club_id, entries.stream_id
    before = entries.position - 1 - entries.after
    stamp = {"format": FORMAT, "club": club_id, entries.kind: stream_id, "time": time}
    stamp |= {"recorder": recorder.id, "role": str(recorder.role)}
    usual = leaf_form(stamp)
    form = leaf_form(stamp | entries.opening) if entries.opening else usual
    for number, event in enumerate(entries.events, entries.after + 1):
        leaf, form = form % (event, number, before + number), usual
        yield club_id, before + number, stream_id, number, leaf, (digest := leaf_hash(leaf))
    entries.receipt = Mark(before + number, digest)


def reserve(connection: Connection, club_id: str, count: int) -> int:
    """The first of so many positions. It locks the club's head row until commit.

    So positions are gapless and in commit order. With a sequence, a reader could pass a number
    that commits later.
    """
    last: int = _ADVANCE.value(connection, club=club_id, count=count)
    return last - count + 1


def lock(connection: Connection, club_id: str) -> None:
    """Keeps the club's other writers out until commit."""
    reserve(connection, club_id, 0)


def head(connection: Connection, club_id: str) -> int:
    return _HEAD.value(connection, club=club_id) or 0


def length(connection: Connection, stream_id: str) -> int:
    count: int = _LENGTH.value(connection, stream=stream_id)
    return count


def receipt(connection: Connection, stream_id: str, number: int) -> Mark:
    query = select(events.c.position, events.c.leaf_hash).where(_STREAM, events.c.number == number)
    return Mark(*connection.execute(query, {"stream": stream_id}).one())


def last_own(connection: Connection, club_id: str) -> bytes | None:
    """The hash of the club's own last event."""
    mark: bytes | None = _LAST_OWN.value(connection, club=club_id)
    return mark


def last_hash(stream_id: ColumnElement[str]) -> ScalarSelect[bytes]:
    """For a query that names streams: the hash of each one's last event."""
    query = select(events.c.leaf_hash).where(events.c.stream_id == stream_id)
    return query.order_by(events.c.number.desc()).limit(1).scalar_subquery()


def state(connection: Connection, club_id: str, match_id: str) -> tuple[int, bytes | None]:
    """The match's length, and the club's own last event, which an erasure or a restore changes."""
    [(length, mark)] = _STATE.rows(connection, stream=match_id, club=club_id)
    return length, mark


def leaves(
    connection: Connection, stream_id: str, first: int = 1, last: int | None = None
) -> Sequence[bytes]:
    last = _LAST_NUMBER if last is None else min(last, _LAST_NUMBER)
    if first > last:
        return []
    if connection.dialect.name == "sqlite":
        [(joined, numbers)] = _JOINED.rows(connection, stream=stream_id, first=first, last=last)
        return _in_order(joined.split(b"\n"), numbers, first) if joined else []
    return _LEAVES.column(connection, stream=stream_id, first=first, last=last)


def _in_order(found: list[bytes], numbers: str, first: int) -> list[bytes]:
    if numbers == _counting(first, len(found)):
        return found
    return [leaf for _, leaf in sorted(zip(map(int, numbers.split(",")), found, strict=True))]


@lru_cache(maxsize=1024)
def _counting(first: int, count: int) -> str:
    return ",".join(map(str, range(first, first + count)))


def leaves_between(
    connection: Connection, club_id: str, stream_id: str, origin: int, target: int
) -> Sequence[bytes]:
    """Those of one stream that are after the position `origin`, and not after `target`."""
    stretch = (events.c.club_id == club_id, events.c.position.between(origin + 1, target))
    query = select(events.c.leaf).where(*stretch, events.c.stream_id == stream_id)
    return connection.scalars(query.order_by(events.c.position)).all()


def whole_streams(
    connection: Connection, stream_ids: Collection[str]
) -> Iterator[tuple[str, Sequence[bytes], dict[str, str]]]:
    """Each one's id, leaves and texts."""
    own = {"streams": list(stream_ids)}
    if connection.dialect.name == "sqlite":
        streams = {id: own_leaves for id in stream_ids if (own_leaves := leaves(connection, id))}
    else:
        rows = groupby(connection.execute(_LEAVES_OF_MANY, own).all(), itemgetter(0))
        streams = {id: [leaf for _, leaf in stream] for id, stream in rows}
    concealed: defaultdict[str, dict[str, str]] = defaultdict(dict)
    for id, digest, text in connection.execute(_TEXTS_OF_MANY, own).all():
        concealed[id][digest] = text
    return ((id, stream, concealed[id]) for id, stream in streams.items())


def texts_of(connection: Connection, stream_id: str) -> dict[str, str]:
    """Read these after the leaves, so that every text that a leaf names is committed."""
    return dict(_TEXTS.rows(connection, stream=stream_id))


def texts_in(connection: Connection, stream_id: str, some: Iterable[bytes]) -> dict[str, str]:
    """The texts that some of a stream's leaves name, without reading those of all the others."""
    hashes = {digest.decode() for leaf in some for digest in _TEXT_HASH.findall(leaf)}
    if len(hashes) > _MOST_LOOKED_UP:
        return texts_of(connection, stream_id)
    query = select(texts.c.hash, texts.c.text).filter_by(stream_id=stream_id)
    return dict(connection.execute(query.where(texts.c.hash.in_(hashes))).all()) if hashes else {}


def texts_after(connection: Connection, club_id: str, position: int) -> set[str]:
    """The hashes of the texts that the club's later events name."""
    later = select(events.c.leaf).where(events.c.club_id == club_id, events.c.position > position)
    return {one.decode() for leaf in connection.scalars(later) for one in _TEXT_HASH.findall(leaf)}
