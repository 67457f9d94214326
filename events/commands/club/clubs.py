"""Clubs. Each owns a log, its players and its tokens."""

from dataclasses import dataclass

from sqlalchemy import Connection, insert, select, update

from events.stamps import new_id, now
from events.store.schema import clubs, leagues, matches

_SELECT = select(clubs.c.id, clubs.c.name, clubs.c.demo)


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
    query = _SELECT.order_by(clubs.c.created, clubs.c.id)
    return [Club(*row) for row in connection.execute(query)]


def first(connection: Connection, demo: bool = False) -> Club | None:
    return next((club for club in every(connection) if club.demo == demo), None)


def get(connection: Connection, club_id: str) -> Club:
    return Club(*connection.execute(_SELECT.where(clubs.c.id == club_id)).one())


def has_published(connection: Connection, club_id: str) -> bool:
    queries = (
        select(t.c.id).filter_by(club_id=club_id, published=True) for t in (leagues, matches)
    )
    return any(connection.scalar(query.limit(1)) for query in queries)


def rename(connection: Connection, club_id: str, name: str) -> None:
    connection.execute(update(clubs).where(clubs.c.id == club_id).values(name=name))
