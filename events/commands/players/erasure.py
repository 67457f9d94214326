"""Erases a player's personal text. The log holds only salted hashes of it, so every proof holds."""

import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from math import inf
from typing import Any

import msgspec
from sqlalchemy import Connection, delete, select, update

from events.club.events import Erased
from events.club.state import ClubState
from events.commands.leagues import signal_marks
from events.commands.matches import evidence
from events.commands.players import players
from events.commands.players.seat_traces import in_matches, labels_in
from events.match.values import fold
from events.store import log, schema
from events.store.repository import Repository
from events.store.schema import aliases, texts
from events.store.transaction import ClubTransaction

_ANONYMOUS = "Erased player"


class Mentions:
    """Finds a person's names in free text, but not inside another player's longer name."""

    def __init__(self, names: Collection[str], others: Iterable[str]) -> None:
        self._names = set(map(fold, names))
        longer = {other for other in map(fold, others) if any(n in other for n in self._names)}
        either = "|".join(map(re.escape, sorted(self._names | longer, key=len, reverse=True)))
        # Korean joins particles to a name, so only Latin letters must not run on.
        self._pattern = re.compile(rf"(?<![a-z0-9])(?:{either})(?![a-z0-9])")

    def __call__(self, text: str) -> bool:
        return not self._names.isdisjoint(self._pattern.findall(fold(text)))


@dataclass(frozen=True, slots=True)
class Traces:
    """The stored texts that an erasure takes."""

    mentions: Mentions
    own: list[Any]
    """Their labels, what they wrote, and the reasons for decisions about them."""
    naming: list[Any]
    """Others' texts that hold one of their names. A name such as May can mean something else."""
    matches: Collection[str] = ()
    """Those in which they sat."""

    @property
    def mentioning(self) -> set[str]:
        return {row.text for row in self.naming}


def traces_of(repo: Repository, player_id: str) -> Traces:
    person = repo.club.person(players.get(repo, player_id).id)
    records = repo.club.records_of(person)
    known = players.names(repo)
    names = {known.pop(record) for record in records}
    names.update(
        name for own in players.aliases_of(repo.connection, records).values() for name in own
    )

    labels, theirs, seats = in_matches(repo, person)
    readings: set[str] = set()
    for leaf in map(msgspec.json.decode, log.leaves(repo.connection, repo.club_id)):
        event = leaf["event"]
        if "reason" in event and records & {
            event.get(k) for k in ("player", "entry", "substitute")
        }:
            theirs.add(event["reason"])
        elif event["type"] == "statement":
            if leaf["position"] < seats.get((event["match"], event["by"]), 0):
                theirs.add(event["text"])
        elif event["type"] == "reading":
            readings.add(event["choices"])

    stored = texts_of_the_club(repo.connection, repo.club_id)
    theirs |= _copies(repo.club, stored, theirs) | labels
    mentions = Mentions(names | {row.text for row in stored if row.hash in labels}, known.values())
    named = [row for row in stored if row.hash not in theirs and mentions(row.text)]
    # Another player's label stays, even if it is the same name.
    others = labels_in(repo.connection, {row.stream_id for row in named} - {repo.club_id})
    # How a file was read is nobody's sentence, so the organiser is not asked whether to keep it.
    theirs |= readings.intersection(row.hash for row in named)
    own = [row for row in stored if row.hash in theirs]
    naming = [row for row in named if row.hash not in others and row.hash not in theirs]
    return Traces(mentions, own, naming, {id for (id, _), end in seats.items() if end == inf})


def erase(
    transaction: ClubTransaction, player_id: str, keep: Collection[str] = ()
) -> tuple[Erased, Mentions]:
    """Erases a player's texts and files. `keep` holds texts that only seem to name them."""
    connection, club = transaction.connection, transaction.club
    traces = traces_of(transaction, player_id)
    for file in sorted(evidence.kept_files(club, traces.matches)):
        evidence.delete(transaction, traces.matches, file)
    gone = traces.own + [row for row in traces.naming if row.text not in keep]
    for row in gone:
        connection.execute(delete(texts).filter_by(stream_id=row.stream_id, hash=row.hash))

    person, records = club.person(player_id), club.records_of(player_id)
    signal_marks.erase(transaction, records, traces.mentions)
    anonymous = f"{_ANONYMOUS} {len(club.erased) + 1}"
    if person in club.erased:
        anonymous = players.get(transaction, person).name
    blank = {"name": anonymous, "name_key": fold(anonymous), "guest": False}
    connection.execute(delete(aliases).where(aliases.c.player_id.in_(records)))
    connection.execute(update(schema.players).where(schema.players.c.id.in_(records)).values(blank))
    touched = {row.stream_id for row in gone} - {transaction.club_id}
    transaction.record(event := Erased(player=person, matches=tuple(sorted(touched))))
    return event, traces.mentions


def nameless(connection: Connection, club_id: str) -> set[str]:
    """Finds the players who are called what an erasure calls them."""
    own = schema.players.c
    query = select(own.id, own.name).where(own.club_id == club_id, own.name.startswith(_ANONYMOUS))
    found = connection.execute(query)
    return {id for id, name in found if name.removeprefix(f"{_ANONYMOUS} ").isdigit()}


def _copies(club: ClubState, stored: list[Any], hashes: set[str]) -> set[str]:
    # A match that stands in for another has its texts, even where someone else took the seat.
    said = {(club.standing(row.stream_id), row.text) for row in stored if row.hash in hashes}
    copied = (row for row in stored if row.stream_id in club.stands_in_for)
    return {row.hash for row in copied if (club.standing(row.stream_id), row.text) in said}


def texts_of_the_club(connection: Connection, club_id: str) -> list[Any]:
    in_a_match = texts.c.stream_id.in_(select(schema.matches.c.id).filter_by(club_id=club_id))
    query = select(texts.c.stream_id, texts.c.hash, texts.c.text)
    return list(connection.execute(query.where(in_a_match | (texts.c.stream_id == club_id))))
