"""Clubs. Each owns a log, its players and its tokens."""

from dataclasses import dataclass

from sqlalchemy import Connection, insert, select

from events.store.stamps import new_id, now
from events.store.tables import clubs


@dataclass(frozen=True, slots=True)
class Club:
    id: str
    name: str
    demo: bool


def create(connection: Connection, name: str, demo: bool = False) -> Club:
    club = Club(new_id(), name, demo)
    connection.execute(
        insert(clubs).values(id=club.id, name=name, demo=demo, created=now(), head=0)
    )
    return club


def every(connection: Connection) -> list[Club]:
    query = select(clubs.c.id, clubs.c.name, clubs.c.demo).order_by(clubs.c.created, clubs.c.id)
    return [Club(*row) for row in connection.execute(query)]


def first(connection: Connection, demo: bool = False) -> Club | None:
    return next((club for club in every(connection) if club.demo == demo), None)
