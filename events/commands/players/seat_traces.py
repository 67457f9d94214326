"""The labels that a player has had in matches, and what they wrote there."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from math import inf
from typing import Any

import msgspec
from sqlalchemy import Connection, select

from events.club.events import Relinked
from events.commands.players import identities
from events.formats.holders import Holder, amendments_in, holders
from events.formats.leaf import Leaf
from events.store import log
from events.store.matches import with_a_mended_start
from events.store.repository import Repository
from events.store.schema import entrants


def in_matches(
    repo: Repository, person: str
) -> tuple[set[str], set[str], dict[tuple[str, int], float]]:
    """Finds their labels, what they wrote, and the position up to which each seat was theirs."""
    records, labels, theirs = repo.club.records_of(person), set[str](), set[str]()
    seats: dict[tuple[str, int], float] = {}
    relinks: defaultdict[str, list[Leaf[Any]]] = defaultdict(list)
    for leaf in repo.club_events() if repo.club.relinked else ():
        if isinstance(leaf.event, Relinked) and leaf.event.player in records:
            relinks[leaf.event.match].append(leaf)
    for match_id in _ever_seated_in(repo, person):
        leaves = log.leaves(repo.connection, match_id)
        everyone = _holders_in(leaves)
        # A seat that went to someone else still has the label that it was given for this player.
        labels.update(one.label for one in everyone if one.link in records)
        holding = {one.seat: one for one in everyone}
        for index, label, link in holding.values():
            if repo.club.who_sat(match_id, index, link) == person:
                labels.add(label)
                seats[match_id, index] = inf
                theirs.update(_written_by(index, map(msgspec.json.decode, leaves)))
        moved_to_them = (_holder_then(one, leaves) for one in relinks.get(match_id, ()))
        for former in (*(one for one in everyone if one.link in records), *moved_to_them):
            if former != holding[former.seat]:
                labels.add(former.label)
                earlier = _until_replaced(former, leaves)
                seats.setdefault((match_id, former.seat), earlier[-1]["position"])
                theirs.update(_written_by(former.seat, earlier))
    return labels, theirs, seats


def _ever_seated_in(repo: Repository, person: str) -> set[str]:
    """Narrows the search. The index no longer has a player whom an amendment took out."""
    records = repo.club.records_of(person)
    linked = select(entrants.c.match_id).where(entrants.c.player_id.in_(records))
    queries = linked, identities.matches_of(repo.club, person), with_a_mended_start(repo.club_id)
    return {match_id for query in queries for match_id in repo.connection.scalars(query)}


def _holders_in(leaves: Sequence[bytes]) -> list[Holder]:
    return holders(msgspec.json.decode(leaves[0]), amendments_in(leaves))


def _holder_then(relink: Leaf[Relinked], leaves: Sequence[bytes]) -> Holder:
    earlier = [one for one in leaves if msgspec.json.decode(one)["position"] < relink.position]
    return [one for one in _holders_in(earlier) if one.seat == relink.event.index][-1]


def _until_replaced(former: Holder, leaves: Sequence[bytes]) -> list[Any]:
    """Gives the leaves as far as the amendment that gave their seat to someone else."""
    same_seat = [one for one in _holders_in(leaves) if one.seat == former.seat]
    next_label = same_seat[same_seat.index(former) + 1].label.encode()
    last = next(at for at, leaf in enumerate(leaves) if next_label in leaf)
    return list(map(msgspec.json.decode, leaves[: last + 1]))


def _written_by(index: int, leaves: Iterable[Any]) -> Iterator[str]:
    for event in (leaf["event"] for leaf in leaves):
        if event["type"] == "dispute" and event["by"] == index:
            proposed = (
                change.get("with") or change.get("event") or {}
                for change in event.get("changes", ())
            )
            yield event["reason"]
            yield from (one["note"] for one in (event, *proposed) if "note" in one)


def labels_in(connection: Connection, match_ids: Collection[str]) -> set[str]:
    streams = log.whole_streams(connection, match_ids)
    return {holder.label for stream in streams for holder in _holders_in(stream.leaves)}
