"""Checks a club's whole log: every hash, text and checkpoint."""

from collections.abc import Callable, Iterator
from typing import Any

import msgspec
from sqlalchemy import Connection, Table, bindparam, func, select

from events.club.events import NEW_KEY
from events.club.state import ClubState
from events.commands.ledger import trees
from events.formats.leaf import leaf_hash, text_hash
from events.ledger.merkle import Frontier
from events.ledger.notes import Checkpoint, NotProved
from events.store import log, schema
from events.store.driver import Prepared
from events.store.repository import Repository
from events.store.schema import checkpoints, events, tree_nodes
from worker.keys import Keys

_STRETCH = 5_000
_FIRST = Prepared(
    select(func.min(events.c.position)).where(
        events.c.club_id == bindparam("club"), events.c.position > bindparam("after")
    )
)


def _stretch_of(table: Table, *columns: str) -> Prepared:
    position, own = table.c.position, table.c.club_id == bindparam("club")
    query = select(position, *table.c[columns]).order_by(position)
    return Prepared(query.where(own, position.between(bindparam("first"), bindparam("last"))))


_EVENTS = _stretch_of(events, "stream_id", "number", "leaf", "leaf_hash")
_NODES = _stretch_of(tree_nodes, "hashes")


class _Place(msgspec.Struct, gc=False):
    club: str
    position: int
    number: int
    match: str | None = None
    stream: str | None = None


_PLACE = msgspec.json.Decoder(_Place)


def check_log(
    connection: Connection,
    keys: Keys | None,
    club_id: str,
    progress: Callable[[int, int], None] = lambda done, total: None,
) -> int:
    """Returns how many events are in order, or raises NotProved at the first that is not."""
    head, signed = log.head(connection, club_id), _checkpoints(connection, keys, club_id)
    frontier, agreed = Frontier(), 0
    numbers: dict[str, int] = {}
    for stretch, nodes in _stretches(connection, club_id):
        for position, stream_id, number, leaf, stored_hash in stretch:
            if position != frontier.size + 1:
                raise NotProved(f"The event at position {frontier.size + 1} is missing.")
            completed = b"".join(frontier.add(digest := leaf_hash(leaf)))
            if digest != stored_hash or nodes.get(position, completed) != completed:
                name = _name(club_id, position, stream_id, number)
                raise NotProved(f"{name} was altered, inserted or moved.")
            numbers[stream_id] = due = numbers.get(stream_id, 0) + 1
            if number != due or _place(leaf) != (club_id, position, stream_id, number):
                raise NotProved(f"{_name(club_id, position, stream_id, number)} is out of place.")
            if position in signed:
                if signed.pop(position) != {frontier.root()}:
                    raise NotProved(
                        f"History was rewritten: the first event that differs from what was "
                        f"signed is at one of the positions {agreed + 1} to {position}."
                    )
                agreed = position
        progress(frontier.size, head)
    if signed or head != frontier.size:
        raise NotProved(
            f"The log was cut off: the event at position {frontier.size + 1} is missing."
        )
    _check_texts(connection, club_id)
    return head


def _stretches(
    connection: Connection, club_id: str
) -> Iterator[tuple[list[Any], dict[int, bytes]]]:
    """Reads every stored event with its nodes of the tree, also one outside the positions."""
    first = _FIRST.value(connection, club=club_id, after=-(2**63))
    while first is not None:
        last = min(first + _STRETCH, 2**63 - 1)
        bounds = {"club": club_id, "first": first, "last": last}
        yield _EVENTS.rows(connection, **bounds), dict(_NODES.rows(connection, **bounds))
        first = _FIRST.value(connection, club=club_id, after=last)


def _name(club_id: str, position: int, stream_id: str, number: int) -> str:
    whose = "the club's own" if stream_id == club_id else f"match {stream_id}"
    return f"The event at position {position} (event {number} of {whose})"


def _place(leaf: bytes) -> tuple[str, int, str, int] | None:
    try:
        place = _PLACE.decode(leaf)
    except ValueError:
        return None
    return place.club, place.position, place.match or place.stream or place.club, place.number


def _checkpoints(connection: Connection, keys: Keys | None, club_id: str) -> dict[int, set[bytes]]:
    """Gives the roots that were signed, by size."""
    try:
        club = Repository(connection, club_id).club
    except (ValueError, LookupError):
        club = ClubState()  # The damage is named when the walk comes to it.
    ended = (Checkpoint.parse(one.continues) for one in club.epochs if one.reason == NEW_KEY)
    by_a_lost_key = max((checkpoint.size for checkpoint in ended), default=0)
    key, signed = keys and keys.find(club_id), []
    for row in connection.execute(select(checkpoints).filter_by(club_id=club_id)):
        if keys and not key:
            raise NotProved(f"The club's key, {keys.path(club_id)}, is missing.")
        own = key.public_key().public_bytes_raw() if key and row.size > by_a_lost_key else None
        try:
            signed.append(Checkpoint.open(row.note, own or row.public_key))
        except NotProved:
            raise NotProved(
                f"The checkpoint of size {row.size} is not signed by the club's key."
            ) from None
    witnessed = trees.still_binding(keys.last_signed(club_id) if keys else None, club)
    roots: dict[int, set[bytes]] = {}
    for checkpoint in filter(None, [*signed, witnessed]):
        roots.setdefault(checkpoint.size, set()).add(checkpoint.root)
    return roots


def _check_texts(connection: Connection, club_id: str) -> None:
    streams = select(events.c.stream_id).where(events.c.club_id == club_id, events.c.number == 1)
    for row in connection.execute(
        select(schema.texts).where(schema.texts.c.stream_id.in_(streams))
    ):
        if text_hash(row.salt, row.text) != row.hash:
            raise NotProved(f"A name or note of {row.stream_id} was altered.")
