"""Matches that came from a file. They are stored, and withdrawn, as a whole."""

from collections.abc import Sequence
from typing import NamedTuple

from sqlalchemy import ColumnElement, Connection, delete, select, update

from events.club.events import Imported, Withdrawn
from events.club.state import ClubState
from events.commands import matches, seasons, tables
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

    def key_within(self, league_id: str | None) -> str:
        """For where the plain key is taken: two leagues can each have a match 1 on one evening."""
        return f"{self.key} {league_id}"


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
    amended: int = 0,
    dropped: Sequence[str] = (),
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
        amended=amended,
        dropped=tuple(dropped),
    )
    add_keys(desk, [(match.id, identity) for match, identity in new], league_id, event.id)
    desk.record(event)
    if dropped:
        _require_ended_seasons_whole(desk)
    return event


def add_keys(
    desk: ClubTransaction,
    identities: Sequence[tuple[str, Identity]],
    league_id: str | None,
    import_id: str = "",
) -> None:
    """Each is the id under which a match was first stored, and what the file now says of it."""
    own = import_keys.c.club_id == desk.club_id
    taken = set(desk.connection.scalars(select(import_keys.c.key).where(own)))
    keys = [one.key_within(league_id) if one.key in taken else one.key for _, one in identities]
    for key in taken.intersection(keys):
        desk.connection.execute(delete(import_keys).where(own, import_keys.c.key == key))
    common = {"club_id": desk.club_id, "import_id": import_id}
    rows = (
        {**common, "key": key, "match_id": match_id, "content": one.content}
        for key, (match_id, one) in zip(keys, identities, strict=True)
    )
    insert_all(desk.connection, import_keys, rows)


def forget(desk: ClubTransaction, which: ColumnElement[bool]) -> None:
    """These matches are new to the next file that has them."""
    own = (tables.matches.c.club_id == desk.club_id, which)
    keys = import_keys.c.match_id.in_(select(tables.matches.c.id).where(*own))
    desk.connection.execute(delete(import_keys).where(import_keys.c.club_id == desk.club_id, keys))
    desk.connection.execute(update(tables.matches).where(*own).values(start_id=None))


def withdraw(desk: ClubTransaction, import_id: str) -> Imported:
    """Its matches stay in the log, and count only where another import holds them too."""
    imported = get(desk.book, import_id)
    if import_id not in desk.book.withdrawn:
        desk.record(Withdrawn(id=import_id, spares=True))
        _require_ended_seasons_whole(desk)
        forget(desk, ~matches.not_withdrawn(desk.book))
    return imported


def _require_ended_seasons_whole(desk: ClubTransaction) -> None:
    gone = select(tables.matches.c.id).filter_by(club_id=desk.club_id)
    for match_id in desk.connection.scalars(gone.where(~matches.not_withdrawn(desk.book))).all():
        if season := desk.book.ended_with(match_id):
            raise seasons.would_change(season)


def get(book: ClubState, import_id: str) -> Imported:
    if not (imported := book.imports.get(import_id)):
        raise NotFound(say("This club has no such import. Look it up in the list of imports."))
    return imported
