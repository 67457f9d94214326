"""Erases a player's personal text. The log holds only salted hashes of it, so every proof holds."""

import re
from collections.abc import Collection, Iterator
from typing import Any

import msgspec
from sqlalchemy import Connection, delete, select, update

from events.league.book import Erased
from events.match.values import fold
from events.store import identities, log, players, tables
from events.store.books import OpenBook
from events.store.tables import aliases, texts


class Mentions:
    """Finds a person's names in free text."""

    def __init__(self, names: Collection[str]) -> None:
        # Korean joins particles to a name, so only Latin letters must not run on.
        either = "|".join(re.escape(fold(name)) for name in names)
        self._pattern = re.compile(rf"(?<![a-z0-9])(?:{either})(?![a-z0-9])")

    def __call__(self, text: str) -> bool:
        return bool(self._pattern.search(fold(text)))


def erase(desk: OpenBook, player_id: str) -> tuple[Erased, Mentions]:
    connection, book = desk.connection, desk.book
    person = book.person(players.get(connection, desk.club_id, player_id).id)
    records = book.records_of(person)
    known = players.names(connection, desk.club_id)
    names = {known[record] for record in records}
    names.update(name for own in players.aliases_of(connection, records).values() for name in own)

    labels: set[str] = set()
    theirs: set[str] = set()
    for match_id in connection.scalars(identities.matches_of(book, person)).all():
        leaves = [msgspec.json.decode(leaf) for leaf in log.leaves(connection, match_id)]
        for index, entry in enumerate(leaves[0]["roster"]):
            if book.who_sat(match_id, index, entry.get("link")) == person:
                labels.add(entry["label"])
                theirs.update(_written_by(index, leaves))
    for leaf in map(msgspec.json.decode, log.leaves(connection, desk.club_id)):
        if leaf["event"]["type"] == "adjustment" and leaf["event"]["player"] in records:
            theirs.add(leaf["event"]["reason"])

    stored = _texts_of_the_club(connection, desk.club_id)
    mentions = Mentions(names | {row.text for row in stored if row.hash in labels})
    named = [row for row in stored if mentions(row.text)]
    # Another player's label stays, even if it is the same name.
    others = _labels_in(connection, {row.stream_id for row in named} - {desk.club_id}) - labels
    gone = [row for row in stored if row.hash in theirs] + [
        row for row in named if row.hash not in others
    ]
    for row in gone:
        connection.execute(delete(texts).filter_by(stream_id=row.stream_id, hash=row.hash))

    anonymous = f"Erased player {len(book.erased | {person})}"
    nameless = {"name": anonymous, "name_key": fold(anonymous), "guest": False}
    connection.execute(delete(aliases).where(aliases.c.player_id.in_(records)))
    connection.execute(
        update(tables.players).where(tables.players.c.id.in_(records)).values(nameless)
    )
    event = Erased(
        player=person, matches=tuple(sorted({row.stream_id for row in gone} - {desk.club_id}))
    )
    desk.record(event)
    return event, mentions


def _written_by(index: int, leaves: list[Any]) -> Iterator[str]:
    for event in (leaf["event"] for leaf in leaves):
        if event["type"] == "dispute" and event["by"] == index:
            proposed = (
                change.get("with") or change.get("event") or {}
                for change in event.get("changes", ())
            )
            yield event["reason"]
            yield from (one["note"] for one in (event, *proposed) if "note" in one)


def _texts_of_the_club(connection: Connection, club_id: str) -> list[Any]:
    in_a_match = texts.c.stream_id.in_(select(tables.matches.c.id).filter_by(club_id=club_id))
    query = select(texts.c.stream_id, texts.c.hash, texts.c.text)
    return list(connection.execute(query.where(in_a_match | (texts.c.stream_id == club_id))))


def _labels_in(connection: Connection, match_ids: Collection[str]) -> set[str]:
    firsts = (log.leaves(connection, match_id, last=1)[0] for match_id in match_ids)
    return {entry["label"] for first in firsts for entry in msgspec.json.decode(first)["roster"]}
