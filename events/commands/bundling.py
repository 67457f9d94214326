"""Gathers a match's or a league's bundle from the log."""

from collections.abc import Collection, Iterator, Sequence
from itertools import islice
from typing import Any, Literal

import msgspec
from sqlalchemy import Connection, select

from events.commands import players, trees
from events.commands.tables import checkpoints
from events.commands.trees import Signed
from events.formats.leaf import text_hash
from events.ledger import bundles
from events.ledger.bundles import Bundle, Earlier, Proved, Replayed, Revealed
from events.ledger.notes import Signer, encode
from events.match.rules import RULES_VERSION
from events.messages import Json
from events.store.tables import events, texts

_EARLIER = 12
"""How many checkpoints from each end of the subject's life a bundle is shown to extend."""


def gather(
    connection: Connection,
    signer: Signer,
    signed: Signed,
    club_id: str,
    kind: Literal["match", "league"],
    id: str,
    match_ids: Collection[str],
    since: int | None = None,
) -> Bundle:
    size, tree = signed.checkpoint.size, trees.tree(connection, club_id)
    own = _leaves(connection, [club_id], size)
    own = [leaf for leaf in own if kind == "league" or leaf["event"]["type"] == "epoch"]
    leaves = sorted(own + _leaves(connection, match_ids, size), key=lambda leaf: leaf["position"])
    # The club's other leagues may be private, so their names and reasons stay concealed.
    public = {
        text
        for leaf in leaves
        if "match" in leaf or leaf["event"].get("league") == id
        for text in _strings(leaf)
    }
    rows = (row for part in _batches([club_id, *match_ids]) for row in _texts(connection, part))
    revealed = [row for row in rows if row.hash in public]
    replayed = Replayed(leaves, {text_hash(row.salt, row.text): row.text for row in revealed})
    result, names = replayed.result(kind, id), players.names(connection, club_id)
    listed = [*result.get("provisional", ()), *result.get("final", ())]
    first = next((leaf["position"] for leaf in leaves if "match" in leaf), size)
    sizes = _earlier_sizes(connection, club_id, first, size) | (
        {since} if since and since < size else set()
    )
    bundle = Bundle(
        format="tablelog-bundle/1",
        kind=kind,
        id=id,
        club=club_id,
        statement=bundles.statement(kind, size),
        rules_version=RULES_VERSION,
        result=result,
        events=replayed.events,
        names={row["player"]: names[row["player"]] for row in listed},
        checkpoint=signed.note,
        key=str(signer.verifier),
        leaves=[
            Proved(leaf, _encoded(tree.prove_inclusion(leaf["position"], size))) for leaf in leaves
        ],
        texts=[Revealed(row.text, encode(row.salt)) for row in revealed],
        earlier=[
            Earlier(old, encode(tree.root(old)), _encoded(tree.prove_consistency(old, size)))
            for old in sorted(sizes)
        ],
    )
    return bundle.signed(signer)


def _leaves(connection: Connection, stream_ids: Collection[str], size: int) -> list[Json]:
    query = select(events.c.leaf).where(events.c.position <= size)
    parts = (query.where(events.c.stream_id.in_(part)) for part in _batches(stream_ids))
    return [msgspec.json.decode(leaf) for part in parts for leaf in connection.scalars(part)]


def _texts(connection: Connection, stream_ids: Sequence[str]) -> Sequence[Any]:
    return connection.execute(select(texts).where(texts.c.stream_id.in_(stream_ids))).all()


def _batches(ids: Collection[str]) -> Iterator[list[str]]:
    rest = iter(ids)
    while batch := list(islice(rest, 2_000)):
        yield batch


def _strings(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _strings(item)


def _earlier_sizes(connection: Connection, club_id: str, first: int, size: int) -> set[int]:
    column = checkpoints.c.size
    query = select(column).where(checkpoints.c.club_id == club_id, column.between(first, size - 1))
    ends = (query.order_by(order).limit(_EARLIER) for order in (column, column.desc()))
    return {old for end in ends for old in connection.scalars(end)}


def _encoded(proof: Sequence[bytes]) -> list[str]:
    return list(map(encode, proof))
