"""Matches that came from a file. They are stored, and withdrawn, as a whole."""

from collections.abc import Sequence
from typing import NamedTuple

from msgspec.structs import replace
from sqlalchemy import ColumnElement, Connection, delete, select, update

from events.club.events import Imported, Withdrawn
from events.club.state import ClubState
from events.commands.leagues import seasons
from events.refusals import NotFound
from events.store import matches, schema
from events.store.driver import insert_all
from events.store.schema import import_keys
from events.store.transaction import ClubTransaction, NewMatch


class Identity(NamedTuple):
    key: str
    """Equal for one match in two versions of a file."""
    content: str
    """Equal where its result is too. A time of day follows the hash, after a space."""

    def has_the_result(self, content: str | None) -> bool:
        return (content or "").partition(" ")[0] == self.content.partition(" ")[0]

    def key_within(self, league_id: str | None) -> str:
        """Gives a second key, because two leagues can each have a match 1 on one evening."""
        return f"{self.key} {league_id}"


class Known(NamedTuple):
    match_id: str
    position: int
    content: str | None = None


def known_keys(connection: Connection, club_id: str) -> dict[str, Known]:
    stored = schema.matches.c
    query = (
        select(import_keys.c.key, stored.id, stored.position, import_keys.c.content)
        .join(schema.matches)
        .where(import_keys.c.club_id == club_id)
    )
    return {key: Known(*known) for key, *known in connection.execute(query)}


def write(
    transaction: ClubTransaction, told: Imported, new: Sequence[tuple[NewMatch, Identity]]
) -> Imported:
    """Stores the new matches, and records the import with where they are."""
    stored = [match for match, _ in new]
    transaction.begin(*stored)
    first, last = (stored[0].position, stored[-1].position) if stored else (0, 0)
    event = replace(told, matches=len(stored), first=first, last=last)
    add_keys(transaction, [(match.id, identity) for match, identity in new], told.league, told.id)
    transaction.record(event)
    if told.dropped:
        _require_ended_seasons_whole(transaction)
    return event


def add_keys(
    transaction: ClubTransaction,
    identities: Sequence[tuple[str, Identity]],
    league_id: str | None,
    import_id: str = "",
) -> None:
    """Remembers the id under which each match was first stored, and what the file says of it."""
    own = import_keys.c.club_id == transaction.club_id
    taken = set(transaction.connection.scalars(select(import_keys.c.key).where(own)))
    keys = [one.key_within(league_id) if one.key in taken else one.key for _, one in identities]
    for key in taken.intersection(keys):
        transaction.connection.execute(delete(import_keys).where(own, import_keys.c.key == key))
    common = {"club_id": transaction.club_id, "import_id": import_id}
    rows = (
        {**common, "key": key, "match_id": match_id, "content": one.content}
        for key, (match_id, one) in zip(keys, identities, strict=True)
    )
    insert_all(transaction.connection, import_keys, rows)


def forget(transaction: ClubTransaction, which: ColumnElement[bool]) -> None:
    """Makes these matches new to the next file that has them."""
    own = (schema.matches.c.club_id == transaction.club_id, which)
    keys = import_keys.c.match_id.in_(select(schema.matches.c.id).where(*own))
    transaction.connection.execute(
        delete(import_keys).where(import_keys.c.club_id == transaction.club_id, keys)
    )
    transaction.connection.execute(update(schema.matches).where(*own).values(start_id=None))


def withdraw(transaction: ClubTransaction, import_id: str) -> Imported:
    """Withdraws an import. Its matches stay in the log, and count where another holds them."""
    imported = get(transaction.club, import_id)
    if import_id not in transaction.club.withdrawn:
        transaction.record(Withdrawn(id=import_id, spares=True))
        _require_ended_seasons_whole(transaction)
        forget(transaction, ~matches.not_withdrawn(transaction.club))
    return imported


def _require_ended_seasons_whole(transaction: ClubTransaction) -> None:
    gone = select(schema.matches.c.id).filter_by(club_id=transaction.club_id)
    for match_id in transaction.connection.scalars(
        gone.where(~matches.not_withdrawn(transaction.club))
    ).all():
        if season := transaction.club.ended_with(match_id):
            raise seasons.would_change(season)


def get(club: ClubState, import_id: str) -> Imported:
    if not (imported := club.imports.get(import_id)):
        raise NotFound("This club has no such import. Look it up in the list of imports.")
    return imported
