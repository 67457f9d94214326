"""What is stored of a dealt table beside its match's log. The row has the match's id."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

import msgspec
from sqlalchemy import Connection, bindparam, delete, func, select, update

from events.dealing.state import DealerState, Speed
from events.match.deal import Seed
from events.messages import Json
from events.refusals import NotFound
from events.store.driver import Prepared
from events.store.schema import dealt_tables

_ITS = dealt_tables.c.id == bindparam("table")
_STANDS = Prepared(select(dealt_tables.c.club_id, dealt_tables.c.version).where(_ITS))
_ADVANCE = Prepared(
    update(dealt_tables)
    .where(_ITS, dealt_tables.c.version == bindparam("was"))
    .values(version=dealt_tables.c.version + 1, state=bindparam("after"), due=bindparam("next"))
    .returning(dealt_tables.c.version)
)


class Guest(msgspec.Struct):
    """Someone in a lobby."""

    name: str
    bot: Speed | None = None
    token: str | None = None
    """The id of their device's token."""
    link: str | None = None
    anonymous: bool = False
    on_own_phone: bool = False


class Plan(msgspec.Struct):
    game: str
    options: Json = {}
    guests: list[Guest] = []
    """Only a lobby has them. After that, the names are in the match, where they can be erased."""
    cards: list[Json] = []
    invitation: str | None = None
    """The secret of the link that lets people join or watch. It is shown to all who are in."""
    bots: list[Guest] = []
    """Those that sat, for another round."""
    next: str | None = None
    """The lobby of that round."""
    after: str | None = None
    """The table whose rematch it is."""


@dataclass(frozen=True, slots=True)
class Row:
    id: str
    club_id: str
    version: int
    plan: Plan
    seed: Seed
    state: DealerState | None
    due: int | None


def no_such_table() -> NotFound:
    return NotFound("There is no such table, or it has closed. Start a new one.")


def read(connection: Connection, table_id: str) -> Row:
    if not (row := connection.execute(select(dealt_tables).filter_by(id=table_id)).first()):
        raise no_such_table()
    return _decoded(row)


def being_dealt(
    connection: Connection, club_id: str, among: Collection[str] | None = None
) -> list[Row]:
    live = select(dealt_tables).where(dealt_tables.c.due >= 0, dealt_tables.c.club_id == club_id)
    found = (row for row in connection.execute(live) if among is None or row.id in among)
    return [_decoded(row) for row in found if row.state]


def wake(connection: Connection, club_id: str, moment: int) -> None:
    """Makes every table that is being dealt due, because one that was held may now go on."""
    live = (dealt_tables.c.due >= 0, dealt_tables.c.state.is_not(None))
    own = update(dealt_tables).where(*live, dealt_tables.c.club_id == club_id)
    connection.execute(own.values(due=moment, version=dealt_tables.c.version + 1))


def _decoded(row: Any) -> Row:
    plan = msgspec.json.decode(row.plan, type=Plan)
    state = row.state and msgspec.json.decode(row.state, type=DealerState)
    return Row(row.id, row.club_id, row.version, plan, Seed(row.seed), state, row.due)


def stands(connection: Connection, table_id: str) -> tuple[str, int] | None:
    """Gives a table's club and version."""
    return next(map(tuple, _STANDS.rows(connection, table=table_id)), None)


def advance(connection: Connection, table_id: str, was: int, state: bytes, due: int | None) -> bool:
    """Stores the next state, unless the table is no longer at the version that it `was`."""
    return bool(_ADVANCE.rows(connection, table=table_id, was=was, after=state, next=due))


def change(connection: Connection, table_id: str, plan: Plan, **columns: Any) -> None:
    columns |= {"plan": msgspec.json.encode(plan), "version": dealt_tables.c.version + 1}
    connection.execute(update(dealt_tables).filter_by(id=table_id).values(columns))


def forget_secrets(connection: Connection, row: Row) -> None:
    plan = msgspec.json.encode(msgspec.structs.replace(row.plan, invitation=None))
    connection.execute(update(dealt_tables).filter_by(id=row.id).values(plan=plan, seed=b""))


def versions(connection: Connection, ids: Collection[str]) -> dict[str, int]:
    if len(ids) == 1:  # This is asked after every step, and the driver's way costs far less.
        return {id: found[1] for id in ids if (found := stands(connection, id))}
    query = select(dealt_tables.c.id, dealt_tables.c.version).where(dealt_tables.c.id.in_(ids))
    return dict(connection.execute(query).all())


def due_by(connection: Connection, moment: int) -> list[str]:
    return list(connection.scalars(select(dealt_tables.c.id).where(dealt_tables.c.due <= moment)))


def count_live(connection: Connection, club_id: str) -> int:
    query = select(func.count()).where(dealt_tables.c.due >= 0, dealt_tables.c.club_id == club_id)
    return connection.scalar(query) or 0


def count_since(connection: Connection, club_id: str, moment: int) -> int:
    recent = dealt_tables.c.created >= moment
    return (
        connection.scalar(select(func.count()).where(recent, dealt_tables.c.club_id == club_id))
        or 0
    )


def lobbies_of(connection: Connection, club_id: str) -> list[str]:
    waiting = select(dealt_tables.c.id).filter_by(state=None, club_id=club_id)
    return list(connection.scalars(waiting))


def drop_lobby(connection: Connection, table_id: str) -> None:
    connection.execute(delete(dealt_tables).filter_by(state=None, id=table_id))
