"""Which token may move which players of a dealt table."""

from collections.abc import Iterable

from sqlalchemy import Column, Connection, ForeignKey, Integer, String, Table, bindparam, select

from events.club.roles import Role
from events.store.driver import Prepared, insert_all
from events.store.schema import dealt_tables, metadata
from service.auth import tokens
from service.auth.tokens import Holder, TokenKind

seats = Table(
    "seats",
    metadata,
    Column("token_id", ForeignKey("tokens.id"), primary_key=True),
    Column("table_id", String, primary_key=True),
    Column("player_index", Integer, primary_key=True),
)

_WATCHES = -1
"""Every token at a table has a row with this index, and one more for each player that it moves."""

_OF_A_TOKEN = seats.c.token_id == bindparam("token")
_AT = Prepared(
    select(seats.c.player_index).where(_OF_A_TOKEN, seats.c.table_id == bindparam("table"))
)


def issue(
    connection: Connection,
    club_id: str,
    maker: str | None,
    table_id: str,
    players: Iterable[int] = (),
) -> tuple[str, Holder]:
    """Issues a seat's token, which is revoked with its maker's. With no players, it watches."""
    token = tokens.issue(connection, club_id, Role.VIEWER, kind=TokenKind.SEAT, parent_id=maker)
    holder = tokens.holder_of(connection, token)
    assert holder
    add(connection, holder.id, table_id, (_WATCHES, *players))
    return token, holder


def pass_on(connection: Connection, seat: Holder, table_id: str) -> tuple[str, Holder]:
    """Issues a token for the holder of a seat's link, with that link's maker and its end."""
    token, holder = issue(connection, seat.club_id, seat.parent_id, table_id)
    tokens.end_with(connection, holder.id, seat.id)
    return token, holder


def add(
    connection: Connection, token_id: str, table_id: str, players: Iterable[int] = (_WATCHES,)
) -> None:
    rows = ({"token_id": token_id, "table_id": table_id, "player_index": one} for one in players)
    insert_all(connection, seats, rows)


def carry(connection: Connection, old: tuple[str, int], new: tuple[str, int]) -> None:
    """Gives each token of one seat another, each as a table and a player's index."""
    query = select(seats.c.token_id).filter_by(table_id=old[0], player_index=old[1])
    for token_id in connection.scalars(query).all():
        add(connection, token_id, new[0], (_WATCHES, new[1]))


def players_of(connection: Connection, token_id: str, table_id: str) -> list[int] | None:
    """Gives the token's players, or None unless it is at that table."""
    found = _AT.column(connection, token=token_id, table=table_id)
    return [index for index in found if index != _WATCHES] if found else None


def taken_by(connection: Connection, token_id: str) -> frozenset[tuple[str, int]]:
    query = select(seats.c.table_id, seats.c.player_index).where(_OF_A_TOKEN)
    found = connection.execute(query, {"token": token_id})
    return frozenset((table, index) for table, index in found if index != _WATCHES)


def tables_of(connection: Connection, token_id: str) -> list[str]:
    """Lists the token's tables, the latest first."""
    query = select(dealt_tables.c.id).join(seats, seats.c.table_id == dealt_tables.c.id)
    query = query.where(_OF_A_TOKEN, seats.c.player_index == _WATCHES)
    return list(
        connection.scalars(query.order_by(dealt_tables.c.created.desc()), {"token": token_id})
    )
