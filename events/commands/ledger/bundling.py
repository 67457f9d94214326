"""Gathers a match's or a league's bundle from the log."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, compress, islice, pairwise
from typing import Any, Literal, get_args

import msgspec
from sqlalchemy import Connection, select

from events.club.events import ClubEvent
from events.club.evidence import EvidenceEvent
from events.club.relevance import needed_by
from events.commands.ledger import trees
from events.commands.ledger.trees import Signed
from events.commands.players import players
from events.effort import paced
from events.formats.holders import Holder, first_holders, later_holders
from events.formats.leaf import text_hash
from events.ledger import bundles
from events.ledger.bundles import Bundle, Earlier, Proved, Replayed, Revealed
from events.ledger.notes import Signer, encode
from events.match.rules import RULES_VERSION
from events.messages import Json
from events.store.repository import Repository
from events.store.schema import checkpoints, events, texts

_EVIDENCE = {kind.__struct_config__.tag for kind in get_args(EvidenceEvent)}
_AFTER_THE_END = {"result", "undo", "dispute", "ruling", "reveal", "epoch", *_EVIDENCE}
_EARLIER = 12
"""How many checkpoints from each end of the subject's life a bundle is shown to extend."""


@dataclass(frozen=True, slots=True)
class Wanted:
    club_id: str
    kind: Literal["match", "league"]
    id: str
    since: int | None
    private_stages: tuple[str, ...] = ()
    """Of these stages of a circuit, no text but the name is revealed."""
    for_officials: bool = False
    names_only: bool = False
    """Whether the matches' notes, reasons and statements are left out, as for a table's slip."""


def gather(
    repo: Repository, signer: Signer, signed: Signed, wanted: Wanted, match_ids: Collection[str]
) -> Bundle:
    kind, id, since, private = wanted.kind, wanted.id, wanted.since, wanted.private_stages
    size, tree = signed.checkpoint.size, trees.tree(repo.connection, repo.club_id)
    played = _leaves(repo.connection, match_ids, size)
    own = sorted(_leaves(repo.connection, [repo.club_id], size), key=lambda leaf: leaf["position"])
    if kind == "league":
        history = [leaf.event for leaf in repo.club_events_between(0, size)]
        own = list(compress(own, _needed(id, history, played, private)))
    else:
        own = [leaf for leaf in own if _goes_with_a_match(leaf["event"], id)]
    leaves = sorted(own + played, key=lambda leaf: leaf["position"])
    told = _with_public_texts(own, wanted) + ([] if wanted.names_only else played)
    public = {text for leaf in paced(told) for text in _strings(leaf)}
    public.update(one.label for one in _everyone_in(played))
    rows = (
        row
        for part in _batches([repo.club_id, *match_ids])
        for row in _texts(repo.connection, part)
    )
    revealed = [row for row in rows if row.hash in public]
    replayed = Replayed(leaves, {text_hash(row.salt, row.text): row.text for row in revealed})
    result, names = replayed.result(kind, id), players.names(repo)
    listed = [*result.get("provisional", ()), *result.get("final", ())]
    first = next((leaf["position"] for leaf in leaves if "match" in leaf), size)
    sizes = _earlier_sizes(repo.connection, repo.club_id, first, size) | (
        {since} if since and since < size else set()
    )
    sizes |= {one for one in _seals_shown(kind, leaves)[-_EARLIER:] if one < size}
    bundle = Bundle(
        format=bundles.FORMATS[kind],
        kind=kind,
        id=id,
        club=repo.club_id,
        statement=bundles.statement(kind, size, bundles.FORMATS[kind]),
        rules_version=RULES_VERSION,
        result=result,
        events=replayed.events,
        names={row["player"]: names[row["player"]] for row in listed},
        checkpoint=signed.note,
        key=str(signer.verifier),
        leaves=[
            Proved(leaf, _encoded(tree.prove_inclusion(leaf["position"], size)))
            for leaf in paced(leaves)
        ],
        texts=[Revealed(row.text, encode(row.salt)) for row in revealed],
        earlier=[
            Earlier(old, encode(tree.root(old)), _encoded(tree.prove_consistency(old, size)))
            for old in sorted(sizes)
        ],
    )
    return bundle.signed(signer)


def _seals_shown(kind: str, leaves: Sequence[Json]) -> list[int]:
    """Lists the sizes at which a page may have shown a seal, so that each can be checked."""
    if kind == "league":
        return [one["position"] for one in leaves if one["event"]["type"] in ("seal", "season_end")]
    # A match is sealed once it has ended, so only the last of a run of moves matters.
    last = (one for one, next_ in pairwise(leaves) if next_["event"]["type"] in _AFTER_THE_END)
    return [one["position"] for one in (*last, leaves[-1])]


def _goes_with_a_match(event: Json, match_id: str) -> bool:
    return event["type"] == "epoch" or (event["type"] in _EVIDENCE and event["match"] == match_id)


def _needed(
    league_id: str, history: Sequence[ClubEvent], played: Sequence[Json], private: Collection[str]
) -> list[bool]:
    starts = {leaf["match"]: leaf["position"] for leaf in played if leaf["number"] == 1}
    links = (one.link for one in _everyone_in(played) if one.link)
    return needed_by(league_id, history, starts, links, private)


def _everyone_in(played: Sequence[Json]) -> Iterator[Holder]:
    starts = (leaf for leaf in played if leaf["number"] == 1)
    amendments = [leaf["event"]["amends"] for leaf in played if "amends" in leaf["event"]]
    return chain(*map(first_holders, starts), later_holders(amendments))


def _with_public_texts(own: Sequence[Json], wanted: Wanted) -> list[Json]:
    # No table shows a file's name, a former name, or the reason for what was taken back.
    said = [leaf["event"] for leaf in own]
    settings = {event["league"]: event for event in said if event["type"] == "league"}
    said = [event for event in said if event.get("league") not in wanted.private_stages]
    revoked = {event["adjustment"] for event in said if event["type"] == "revocation"}
    standing: defaultdict[tuple[str, str], list[Json]] = defaultdict(list)
    for event in said:
        if event["type"] == "attendance":
            standing[event["league"], event["entry"]].append(event)
        elif event["type"] == "reversal":
            standing[event["league"], event["entry"]].pop()
    personal = [
        *(event for event in said if event["type"] == "adjustment" and event["id"] not in revoked),
        *(event for changes in standing.values() for event in changes),
    ]
    return [
        *settings.values(),
        *(event for event in personal if wanted.for_officials or event.get("public")),
        *(event for event in said if event["type"] in ("seating", "reopening")),
        *(event for event in said if event["type"] == "statement" and not wanted.names_only),
    ]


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
