"""What a restore takes along from the data that it replaces: sign-ins, slips and webhooks.

None of these is in the log. Going back in the log is no reason to shut anyone out, or let them in.
"""

from collections.abc import Iterable
from typing import Any

from sqlalchemy import Connection, Table, delete, select, update
from sqlalchemy.dialects.sqlite import insert

from events.club.events import PhoneLinked
from events.commands.players import players
from events.store import log, schema
from events.store.repository import Repository
from events.store.schema import dealt_tables
from events.store.transaction import ClubTransaction
from service.auth.seats import seats
from service.auth.tokens import TokenKind, revoke, table_links, tokens
from service.upkeep.backups.losses import Replaced
from service.upkeep.club_rows import own_rows, stored
from worker.webhooks.schema import Pause, deliveries, webhooks


def carry_over(transaction: ClubTransaction, replaced: Replaced, is_an_ancestor: bool) -> None:
    # A copy that `is_an_ancestor` has no event that the replaced data lacks.
    _carry_tokens(transaction, replaced.connection)
    _carry_tables(transaction, replaced.connection)
    _carry_phones(transaction, replaced.connection)
    if is_an_ancestor:
        _drop_webhooks(transaction)
    else:
        pause_webhooks(transaction)
    _carry_webhooks(transaction, replaced.connection)


def _put(connection: Connection, table: Table, rows: Iterable[dict[str, Any]]) -> None:
    new = insert(table)
    upsert = new.on_conflict_do_update(table.primary_key, set_=dict(new.excluded.items()))
    if rows := list(rows):
        connection.execute(upsert, rows)


def _carry_tokens(transaction: ClubTransaction, present: Connection) -> None:
    # The backup may come from another laptop, where a token was accepted or revoked later.
    own = own_rows(transaction.club_id)[tokens]
    older = {row["id"]: row for row in stored(transaction.connection, tokens, own)}

    def furthest(row: dict[str, Any]) -> dict[str, Any]:
        old = older.get(row["id"], row)
        accepted_there = old["kind"] == TokenKind.BROWSER != row["kind"]
        return (old if accepted_there else row) | {"revoked": row["revoked"] or old["revoked"]}

    _put(transaction.connection, tokens, map(furthest, stored(present, tokens, own)))
    revoked = select(tokens.c.id).where(tokens.c.revoked > 0)
    orphans = select(tokens.c.id).where(tokens.c.revoked.is_(None), tokens.c.parent_id.in_(revoked))
    for token_id in transaction.connection.scalars(orphans).all():
        revoke(transaction.connection, transaction.club_id, token_id)


def _carry_tables(transaction: ClubTransaction, present: Connection) -> None:
    # A dealt table goes on only if its match is the same, because its players have seen cards.
    copy = transaction.connection
    known = set(copy.scalars(select(schema.matches.c.id).filter_by(club_id=transaction.club_id)))
    own = select(tokens.c.id).filter_by(club_id=transaction.club_id)
    links = stored(present, table_links, table_links.c.token_id.in_(own))
    _put(copy, table_links, (link for link in links if link["match_id"] in known))
    _put(copy, seats, stored(present, seats, seats.c.token_id.in_(own)))

    def is_unchanged(row: dict[str, Any]) -> bool:
        last = select(log.last_hash(schema.matches.c.id)).where(schema.matches.c.id == row["id"])
        return row["id"] in known and copy.scalar(last) == present.scalar(last)

    live = (dealt_tables.c.due >= 0) & (dealt_tables.c.club_id == transaction.club_id)
    _put(copy, dealt_tables, filter(is_unchanged, stored(present, dealt_tables, live)))


def _carry_phones(transaction: ClubTransaction, present: Connection) -> None:
    known = players.names(transaction)
    for recorder, player in Repository(present, transaction.club_id).club.phones.items():
        if (linked := player if player in known else None) != transaction.club.phones.get(recorder):
            transaction.record(PhoneLinked(recorder=recorder, player=linked))


def pause_webhooks(transaction: ClubTransaction) -> None:
    own = update(webhooks).filter_by(club_id=transaction.club_id, paused=None)
    transaction.connection.execute(own.values(paused=str(Pause.RESTORED)))


def _drop_webhooks(transaction: ClubTransaction) -> None:
    for table in (deliveries, webhooks):
        transaction.connection.execute(delete(table).where(own_rows(transaction.club_id)[table]))


def _carry_webhooks(transaction: ClubTransaction, present: Connection) -> None:
    own = own_rows(transaction.club_id)
    carried = list(stored(present, webhooks, own[webhooks]))
    ids = [webhook["id"] for webhook in carried]
    _put(transaction.connection, webhooks, carried)
    transaction.connection.execute(delete(deliveries).where(deliveries.c.webhook_id.in_(ids)))
    _put(transaction.connection, deliveries, stored(present, deliveries, own[deliveries]))
