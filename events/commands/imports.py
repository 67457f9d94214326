"""Matches that came from a file. They are stored, and withdrawn, as a whole."""

from collections.abc import Sequence
from typing import NamedTuple

from sqlalchemy import Connection, delete, select, update

from events.club.events import Imported, Withdrawn
from events.commands import matches, tables
from events.commands.club_writer import ClubTransaction
from events.commands.matches import NewMatch
from events.commands.tables import import_keys
from events.match.values import Text
from events.messages import say
from events.refusals import NotFound
from events.stamps import new_id
from events.store.driver import insert_all


class Identity(NamedTuple):
    key: str
    """Equal for one match in two versions of a file."""
    content: str
    """Equal where its result is too."""


class Known(NamedTuple):
    match_id: str
    position: int
    content: str | None = None


def known_keys(connection: Connection, club_id: str) -> dict[str, Known]:
    stored = tables.matches.c
    query = (
        select(import_keys.c.key, stored.id, stored.position, import_keys.c.content)
        .join(tables.matches)
        .where(import_keys.c.club_id == club_id)
    )
    return {key: Known(*known) for key, *known in connection.execute(query)}


def write(
    desk: ClubTransaction,
    name: str,
    new: Sequence[tuple[NewMatch, Identity]],
    league_id: str | None,
    also: Sequence[str],
) -> Imported:
    stored = [match for match, _ in new]
    matches.write(desk.connection, desk.recorder, stored)
    event = Imported(
        id=new_id(),
        name=Text(name),
        matches=len(stored),
        first=stored[0].entries.position if stored else 0,
        last=stored[-1].entries.position if stored else 0,
        league=league_id,
        also=tuple(also),
    )
    common = {"club_id": desk.club_id, "import_id": event.id}
    keys = ({**common, "match_id": match.id, **identity._asdict()} for match, identity in new)
    insert_all(desk.connection, import_keys, keys)
    desk.record(event)
    return event


def withdraw(desk: ClubTransaction, import_id: str) -> Imported:
    """Its matches stay in the log, and count nowhere. The file can then be imported afresh."""
    if not (imported := desk.book.imports.get(import_id)):
        raise NotFound(say("This club has no such import. Look it up in the list of imports."))
    if import_id not in desk.book.withdrawn:
        stored = tables.matches.c
        own = (
            stored.club_id == desk.club_id,
            stored.position.between(imported.first, imported.last),
        )
        desk.connection.execute(update(tables.matches).where(*own).values(start_id=None))
        desk.connection.execute(delete(import_keys).where(import_keys.c.import_id == import_id))
        desk.record(Withdrawn(id=import_id))
    return imported
