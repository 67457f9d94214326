"""The rows that make up one club, and how another installation takes them in."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

from sqlalchemy import ColumnElement, Connection, Select, Table, delete, func, select

from events.club.roles import console_of
from events.commands.club import clubs
from events.commands.club.clubs import Club
from events.commands.ledger import trees
from events.store import schema
from events.store.driver import insert_all
from events.store.schema import clubs as club_table
from events.store.schema import events, texts
from events.store.transaction import ClubTransaction
from projections.engine.bookmarks import positions
from service.auth import tokens
from service.upkeep import reindexing
from service.upkeep.archives import BadArchive
from service.upkeep.checking import check_log
from service.wiring import Tablelog
from worker.webhooks.schema import deliveries, webhooks


def own_rows(club_id: str) -> dict[Table, ColumnElement[bool]]:
    """Gives every table that cannot be worked out again, each after those that it refers to."""
    matches = select(schema.matches.c.id).filter_by(club_id=club_id)
    players = select(schema.players.c.id).filter_by(club_id=club_id)
    leagues = select(schema.leagues.c.id).filter_by(club_id=club_id)
    by_club = (events, schema.matches, schema.players, schema.leagues, schema.import_keys)
    by_club += (schema.catalogue, schema.checkpoints, tokens.tokens, webhooks)  # type: ignore[assignment]
    return {
        club_table: club_table.c.id == club_id,
        **{table: table.c.club_id == club_id for table in by_club},
        texts: texts.c.stream_id.in_(matches) | (texts.c.stream_id == club_id),
        schema.aliases: schema.aliases.c.player_id.in_(players),
        schema.signal_marks: schema.signal_marks.c.league_id.in_(leagues),
        schema.entrants: schema.entrants.c.match_id.in_(matches),
        tokens.table_links: tokens.table_links.c.match_id.in_(matches),
        deliveries: deliveries.c.webhook_id.in_(select(webhooks.c.id).filter_by(club_id=club_id)),
    }


def take_in(
    tablelog: Tablelog,
    connection: Connection,
    club_id: str,
    rows: Callable[[Table, ColumnElement[bool]], Iterable[dict[str, Any]]],
) -> None:
    if any(club.id == club_id for club in clubs.every(connection)):
        raise BadArchive("This installation already has that club.")
    for table, own in own_rows(club_id).items():
        strangers = select(func.count()).select_from(table).where(~own)
        before = connection.scalar(strangers)
        insert_all(connection, table, rows(table, own))
        if connection.scalar(strangers) != before:
            raise BadArchive(f"Its {table.name} include some of another club.")
    for query in _ties_to_other_clubs(club_id):
        if connection.execute(query.limit(1)).first():
            raise BadArchive("It refers to another club's matches or tokens.")
    check_log(connection, None, club_id)
    trees.extend_to_the_head(connection, club_id)
    tablelog.signer.begin_epoch(
        transaction := ClubTransaction(connection, console_of(club_id)), "move"
    )
    # An earlier release exported fewer columns, and the first one published without an event.
    early = schema.early_publications
    for table in (schema.leagues, schema.matches):
        published = connection.scalars(
            select(table.c.id).filter_by(club_id=club_id, published=True)
        )
        unrecorded = set(published) - transaction.club.published.keys()
        insert_all(connection, early, ({"id": id, "club_id": club_id} for id in unrecorded))
    reindexing.mend(transaction)


def _ties_to_other_clubs(club_id: str) -> Iterator[Select[str]]:
    links, keys, own = tokens.table_links.c, schema.import_keys.c, own_rows(club_id)
    strangers = select(tokens.tokens.c.id).where(~own[tokens.tokens])
    yield select(links.match_id).where(own[tokens.table_links], links.token_id.in_(strangers))
    others = select(schema.matches.c.id).where(~own[schema.matches])
    yield select(keys.match_id).where(own[schema.import_keys], keys.match_id.in_(others))


def stored(
    connection: Connection, table: Table, own: ColumnElement[bool]
) -> Iterator[dict[str, Any]]:
    query = select(table).where(own).order_by(*table.primary_key)
    return (row._asdict() for row in connection.execute(query.execution_options(yield_per=5_000)))


def drop_if_unused(connection: Connection, club: Club) -> None:
    # A new installation makes an empty club, which must not stand before the one moved in.
    others = [table for table in own_rows(club.id) if "club_id" in table.c]
    if not any(
        connection.execute(select(t.c.club_id).filter_by(club_id=club.id).limit(1)).first()
        for t in others
    ):
        connection.execute(delete(positions).filter_by(club_id=club.id))
        connection.execute(delete(club_table).filter_by(id=club.id))
