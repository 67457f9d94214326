"""Holds a club's indexes against its log, and mends them."""

from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from sqlalchemy import ColumnElement, Connection, Table, delete, insert, select, update

from events.club.sources import Sources
from events.commands.ledger import trees
from events.messages import Json
from events.store import indexes, log, schema
from events.store.database import Database
from events.store.repository import Repository
from events.store.schema import events

_STRETCH = 2_000


class Difference(NamedTuple):
    table: Table
    key: Json
    implied: Json | None
    """None for a row that the log gives no reason for."""
    is_stored: bool

    def mend(self, connection: Connection) -> None:
        if not self.is_stored:
            connection.execute(insert(self.table), self.implied)
        elif self.implied:
            connection.execute(update(self.table).filter_by(**self.key).values(self.implied))
        else:
            connection.execute(delete(self.table).filter_by(**self.key))


def reindex(database: Database, club_id: str) -> None:
    """Mends one stretch of the log at a time, so that play can go on."""
    with database.reading() as connection:
        head = log.head(connection, club_id)
    for origin in range(0, head + 1, _STRETCH):
        with database.writing(club_id) as connection:
            log.lock(connection, club_id)
            mend(Repository(connection, club_id), [origin])


def mend(repo: Repository, origins: Iterable[int] | None = None) -> None:
    for difference in differences(repo, origins):
        difference.mend(repo.connection)


def differences(repo: Repository, origins: Iterable[int] | None = None) -> Iterator[Difference]:
    """Compares the leagues, and the matches that begin in some stretches or in all."""
    early = select(schema.early_publications.c.id).filter_by(club_id=repo.club_id)
    published = dict.fromkeys(repo.connection.scalars(early), True) | repo.club.published
    for origin in range(0, repo.head() + 1, _STRETCH) if origins is None else origins:
        if not origin:
            own = {"club_id": repo.club_id}
            leagues = [
                own | {"id": id, "published": published.get(id, False)} for id in repo.club.leagues
            ]
            yield from _compared(
                repo, schema.leagues, schema.leagues.c.club_id == repo.club_id, leagues
            )
        yield from _of_matches(repo, origin, published)


def _of_matches(
    repo: Repository, origin: int, published: Mapping[str, bool]
) -> Iterator[Difference]:
    stored, sources, stretch = schema.matches.c, Sources(repo.club), (origin + 1, origin + _STRETCH)
    begun = select(events.c.stream_id).filter_by(club_id=repo.club_id, number=1)
    found = repo.connection.scalars(begun.where(events.c.position.between(*stretch)))
    ids = [id for id in found if repo.club_id != id == log.match_of(id)]
    rows = [indexes.rows_of(one.leaves[0], one.leaves) for one in repo.streams(ids)]
    for match, _ in rows:
        match["published"] = published.get(match["id"], False)
        if match["start_id"] and sources.of(match["id"], match["position"]):
            # A withdrawal or a sync frees an imported log's id, and no event says so.
            own = select(stored.id).filter_by(id=match["id"], start_id=match["start_id"])
            match["start_id"] = repo.connection.scalar(own) and match["start_id"]
    here = (stored.club_id == repo.club_id) & stored.position.between(*stretch)
    yield from _compared(
        repo, schema.matches, here | stored.id.in_(ids), [match for match, _ in rows]
    )
    seats = [seat for _, own_seats in rows for seat in own_seats]
    yield from _compared(repo, schema.entrants, schema.entrants.c.match_id.in_(ids), seats)


def _compared(
    repo: Repository, table: Table, which: ColumnElement[bool], implied: Iterable[Json]
) -> Iterator[Difference]:
    names = [column.name for column in table.primary_key]
    found = (row._asdict() for row in repo.connection.execute(select(table).where(which)).all())
    stored, wanted = (
        {tuple(row[n] for n in names): row for row in rows} for rows in (found, implied)
    )
    for key in stored | wanted:
        if stored.get(key) != wanted.get(key):
            yield Difference(
                table, dict(zip(names, key, strict=True)), wanted.get(key), key in stored
            )


def regrow_the_tree(database: Database, club_id: str) -> None:
    """Writes the Merkle tree afresh if rows are missing. It must still fit its checkpoints."""
    with database.writing(club_id) as connection:
        log.lock(connection, club_id)
        if trees.has_holes(connection, club_id):
            connection.execute(delete(schema.tree_nodes).filter_by(club_id=club_id))
            trees.extend_to_the_head(connection, club_id)
