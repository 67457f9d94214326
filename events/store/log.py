"""A club's append-only log. It is made of streams, such as the events of one match."""

import re
import secrets
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import chain, groupby
from operator import attrgetter, itemgetter
from typing import Any, NamedTuple, Self

from sqlalchemy import (
    ColumnElement,
    Connection,
    LargeBinary,
    ScalarSelect,
    String,
    bindparam,
    cast,
    func,
    literal,
    select,
    update,
)

from events.club.roles import Recorder
from events.formats.first_format import would_be_misread
from events.formats.leaf import LeafWriter, leaf_form, leaf_hash, text_hash
from events.ledger.notes import Mark
from events.match.play import Part
from events.stamps import now
from events.store.database import appended_by
from events.store.driver import Prepared, insert_all, insert_tuples
from events.store.schema import clubs, events, texts

_STREAM = events.c.stream_id == bindparam("stream")
_UP_TO = events.c.position <= bindparam("up_to")
_LENGTH = Prepared(select(func.coalesce(func.max(events.c.number), 0)).where(_STREAM, _UP_TO))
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
_NO_RECEIPT, _ID = Mark(0, b""), attrgetter("id")

CONFIRMATIONS = ".confirmations"
"""A match's id and this ending name the stream of its confirmations."""


class Stream(NamedTuple):
    id: str
    leaves: Sequence[bytes]
    texts: Mapping[str, str]


@dataclass(slots=True)
class PendingEvents:
    """Events on their way into one stream, with the personal texts that stay outside the log."""

    stream_id: str
    after: int
    kind: str = "match"
    format: int = 1
    events: list[bytes] = field(default_factory=list)
    texts: list[dict[str, Any]] = field(default_factory=list)
    opening: dict[str, Any] = field(default_factory=dict)
    """What the first leaf holds besides."""
    first: bytes = b""
    """The first leaf, once they are appended."""
    receipt: Mark = _NO_RECEIPT
    """The position and leaf hash of the last."""

    @property
    def writer(self) -> LeafWriter:
        return LeafWriter(self._conceal)

    def add(self, events: Sequence[Part]) -> Self:
        self.events += self.writer.events(events)
        if self.kind == "match" and any(map(would_be_misread, filter(None, map(_ID, events)))):
            self.format = 2
        return self

    def _conceal(self, text: str) -> str:
        salt = secrets.token_bytes(16)
        digest = text_hash(salt, text)
        self.texts.append(
            {"stream_id": self.stream_id, "hash": digest, "salt": salt, "text": str(text)}
        )
        return digest


def append(
    connection: Connection, recorder: Recorder, position: int, *streams: PendingEvents
) -> None:
    """Writes events into the positions that this transaction has reserved, and announces them."""
    time, appended, rows = now(), appended_by(connection), []
    for entries in streams:
        rows.append(_rows(recorder, entries, position, time))
        position += len(entries.events)
        # Nobody can follow a match that is only now begun, so one stands for a whole import.
        if not entries.opening or entries is streams[-1]:
            appended.add((recorder.club_id, match_of(entries.stream_id)))
    insert_tuples(connection, events, chain.from_iterable(rows))
    insert_all(connection, texts, (row for entries in streams for row in entries.texts))


def _rows(
    recorder: Recorder, entries: PendingEvents, position: int, time: int
) -> Iterator[tuple[Any, ...]]:
    club_id, stream_id, before = recorder.club_id, entries.stream_id, position - 1 - entries.after
    stamp = {"format": entries.format, "club": club_id, entries.kind: stream_id, "time": time}
    stamp |= {"recorder": recorder.id, "role": str(recorder.role)}
    usual = leaf_form(stamp)
    form = leaf_form(stamp | entries.opening) if entries.opening else usual
    entries.first = form % (entries.events[0], entries.after + 1, position)
    for number, event in enumerate(entries.events, entries.after + 1):
        leaf, form = form % (event, number, before + number), usual
        yield club_id, before + number, stream_id, number, leaf, (digest := leaf_hash(leaf))
    entries.receipt = Mark(before + number, digest)


def match_of(stream_id: str) -> str:
    """Names the match of a match's own stream, or of the stream of its confirmations."""
    return stream_id.removesuffix(CONFIRMATIONS)


def reserve(connection: Connection, club_id: str, count: int) -> int:
    """Gives the first of so many positions, and locks the club's head row until commit.

    So positions are gapless and in commit order. With a sequence, a reader could pass a number
    that commits later.
    """
    last: int = _ADVANCE.value(connection, club=club_id, count=count)
    return last - count + 1


def lock(connection: Connection, club_id: str) -> None:
    """Keeps the club's other writers out until commit. On SQLite, every transaction does that."""
    if connection.dialect.name != "sqlite":
        reserve(connection, club_id, 0)


def head(connection: Connection, club_id: str) -> int:
    return _HEAD.value(connection, club=club_id) or 0


def length(connection: Connection, stream_id: str, up_to: int = 2**62) -> int:
    """Counts a stream's events, or those up to a position."""
    count: int = _LENGTH.value(connection, stream=stream_id, up_to=up_to)
    return count


def receipt(connection: Connection, stream_id: str, number: int) -> Mark:
    query = select(events.c.position, events.c.leaf_hash).where(_STREAM, events.c.number == number)
    return Mark(*connection.execute(query, {"stream": stream_id}).one())


def last_hash(stream_id: ColumnElement[str]) -> ScalarSelect[bytes]:
    """Selects the hash of the last event of each stream that a query names."""
    query = select(events.c.leaf_hash).where(events.c.stream_id == stream_id)
    return query.order_by(events.c.number.desc()).limit(1).scalar_subquery()


def last_number(stream_id: ColumnElement[str]) -> ScalarSelect[int]:
    query = select(func.coalesce(func.max(events.c.number), 0))
    return query.where(events.c.stream_id == stream_id).scalar_subquery()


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


def stream(connection: Connection, stream_id: str, last: int | None = None) -> Stream:
    return Stream(
        stream_id, leaves(connection, stream_id, last=last), texts_of(connection, stream_id)
    )


def _between(club_id: str, origin: int, target: int) -> ColumnElement[bool]:
    return (events.c.club_id == club_id) & events.c.position.between(origin + 1, target)


def own_between(connection: Connection, club_id: str, origin: int, target: int) -> Sequence[bytes]:
    """Reads the club's own leaves that are after the position `origin`, and not after `target`."""
    query = select(events.c.leaf).filter_by(stream_id=club_id).order_by(events.c.position)
    return connection.scalars(query.where(_between(club_id, origin, target))).all()


def streams_between(
    connection: Connection, club_id: str, origin: int, target: int
) -> dict[str, tuple[int, int]]:
    """Gives the first and the last number that each stream has in a stretch of the log."""
    query = select(events.c.stream_id, events.c.number).where(_between(club_id, origin, target))
    rows = connection.execute(query.order_by(events.c.position)).all()
    firsts = dict(reversed(rows))
    return {id: (firsts[id], last) for id, last in dict(rows).items()}


def whole_streams(connection: Connection, stream_ids: Collection[str]) -> Iterator[Stream]:
    own = {"streams": list(stream_ids)}
    if connection.dialect.name == "sqlite":
        streams = {id: own_leaves for id in stream_ids if (own_leaves := leaves(connection, id))}
    else:
        rows = groupby(connection.execute(_LEAVES_OF_MANY, own).all(), itemgetter(0))
        streams = {id: [leaf for _, leaf in stream] for id, stream in rows}
    concealed: defaultdict[str, dict[str, str]] = defaultdict(dict)
    for id, digest, text in connection.execute(_TEXTS_OF_MANY, own).all():
        concealed[id][digest] = text
    return (Stream(id, stream, concealed[id]) for id, stream in streams.items())


def texts_of(connection: Connection, stream_id: str) -> dict[str, str]:
    """Reads a stream's texts. Its leaves must be read first, so that none names a missing text."""
    return dict(_TEXTS.rows(connection, stream=stream_id))


def texts_in(connection: Connection, stream_id: str, some: Iterable[bytes]) -> dict[str, str]:
    """Reads only the texts that some of a stream's leaves name."""
    hashes = {digest.decode() for leaf in some for digest in _TEXT_HASH.findall(leaf)}
    if len(hashes) > _MOST_LOOKED_UP:
        return texts_of(connection, stream_id)
    query = select(texts.c.hash, texts.c.text).filter_by(stream_id=stream_id)
    return dict(connection.execute(query.where(texts.c.hash.in_(hashes))).all()) if hashes else {}


def texts_after(connection: Connection, club_id: str, position: int) -> set[str]:
    """Gives the hashes of the texts that the club's later events name."""
    later = select(events.c.leaf).where(events.c.club_id == club_id, events.c.position > position)
    return {one.decode() for leaf in connection.scalars(later) for one in _TEXT_HASH.findall(leaf)}


def holds(connection: Connection, part: bytes) -> ColumnElement[bool]:
    """Narrows a search to the events whose leaves have these bytes."""
    find = func.instr if connection.dialect.name == "sqlite" else func.pg_catalog.position
    return find(events.c.leaf, literal(part, LargeBinary)) > 0
