"""Each club's Merkle tree and its signed checkpoints, as stored."""

from functools import cache
from typing import NamedTuple

from sqlalchemy import Connection, bindparam, func, select

from events.club.state import ClubState
from events.ledger.merkle import EMPTY_ROOT, Frontier, Subtrees, Tree
from events.ledger.notes import Checkpoint, Verifier
from events.store import log
from events.store.driver import insert_all
from events.store.schema import checkpoints, clubs, events, tree_nodes

_SIZE = len(EMPTY_ROOT)
_NODE = select(tree_nodes.c.hashes).where(
    tree_nodes.c.club_id == bindparam("club"), tree_nodes.c.position == bindparam("position")
)
_signed = select(func.max(checkpoints.c.size)).where(checkpoints.c.club_id == clubs.c.id)
UNSIGNED = clubs.c.head - func.coalesce(_signed.scalar_subquery(), 0)
"""For a query on `clubs`: how many of its events no checkpoint covers."""


class Signed(NamedTuple):
    note: str
    public_key: bytes

    @property
    def checkpoint(self) -> Checkpoint:
        return Checkpoint.parse(self.note)

    @property
    def verifier(self) -> Verifier:
        return Verifier(self.checkpoint.origin, self.public_key)


def origin_of(club_id: str, club: ClubState) -> str:
    return club.epochs[-1].origin if club.epochs else f"tablelog/{club_id}"


def still_binding(signed: Checkpoint | None, club: ClubState) -> Checkpoint | None:
    """Gives the checkpoint back, unless a recorded epoch has ended its origin."""
    cited = (note for epoch in club.epochs for note in (epoch.continues, epoch.abandons) if note)
    ended = {Checkpoint.parse(note).origin for note in cited}
    return None if signed is None or signed.origin in ended else signed


def _subtrees(connection: Connection, club_id: str) -> Subtrees:
    # A row holds the hashes of all the subtrees that end at its position, from level 0 up.

    @cache
    def row(position: int) -> bytes:
        hashes: bytes = connection.execute(
            _NODE, {"club": club_id, "position": position}
        ).scalar_one()
        return hashes

    return lambda level, position: row(position)[level * _SIZE : (level + 1) * _SIZE]


def tree(connection: Connection, club_id: str) -> Tree:
    return Tree(_subtrees(connection, club_id))


def size(connection: Connection, club_id: str) -> int:
    return (
        connection.scalar(select(func.max(tree_nodes.c.position)).filter_by(club_id=club_id)) or 0
    )


def extend(connection: Connection, club_id: str, most: int) -> int:
    """Adds up to so many more leaves, and returns the size. The club must be locked."""
    frontier = Frontier(size(connection, club_id), _subtrees(connection, club_id))
    new = select(events.c.leaf_hash).where(
        events.c.club_id == club_id, events.c.position > frontier.size
    )
    leaves = connection.scalars(new.order_by(events.c.position).limit(most)).all()
    rows = (
        {"hashes": b"".join(frontier.add(leaf)), "position": frontier.size, "club_id": club_id}
        for leaf in leaves
    )
    insert_all(connection, tree_nodes, rows)
    return frontier.size


def extend_to_the_head(connection: Connection, club_id: str) -> int:
    while (reached := extend(connection, club_id, 50_000)) < log.head(connection, club_id):
        continue
    return reached


def has_holes(connection: Connection, club_id: str) -> bool:
    rows = connection.scalar(select(func.count()).where(tree_nodes.c.club_id == club_id))
    signed = latest(connection, club_id)
    return rows != max(size(connection, club_id), signed.checkpoint.size if signed else 0)


def latest(connection: Connection, club_id: str) -> Signed | None:
    query = select(checkpoints.c.note, checkpoints.c.public_key).filter_by(club_id=club_id)
    row = connection.execute(query.order_by(checkpoints.c.size.desc()).limit(1)).first()
    return Signed(*row) if row else None
