"""Erasing a player from every table that keeps text."""

from collections.abc import Collection

from sqlalchemy import delete, select, update

from events.club.roles import Role
from events.commands.dealing import lobbies
from events.commands.players import erasure
from events.store.transaction import ClubTransaction
from projections.engine.runner import PROJECTIONS
from service.auth.tokens import TokenKind, revoke, tokens
from worker import scrubbing

_REWRITTEN = "texts, players, aliases, tokens, scoreboards, placings, bonuses, rulings"
_REWRITTEN += ", league_tables, dealt_tables, signal_marks"


def erase_from_the_database(
    transaction: ClubTransaction, player_id: str, keep: Collection[str] = ()
) -> None:
    erased, mentions = erasure.erase(transaction, player_id, keep)
    connection, records = transaction.connection, transaction.club.records_of(player_id)
    for token in connection.execute(select(tokens).filter_by(club_id=transaction.club_id)).all():
        theirs = transaction.club.phones.get(token.id) in records
        asks_as_them = token.kind == TokenKind.REQUEST and mentions(token.name)
        if asks_as_them or (theirs and token.role == Role.VIEWER):
            revoke(connection, transaction.club_id, token.id)
        if theirs or mentions(token.name):
            connection.execute(update(tokens).filter_by(id=token.id).values(name=""))
    lobbies.unseat(transaction, lambda guest: guest.link in records or mentions(guest.name))
    for table in (projection.table for projection in PROJECTIONS):
        for match_id in erased.matches:
            connection.execute(delete(table).filter_by(match_id=match_id))
    scrubbing.note_due(connection, transaction.club_id, _REWRITTEN)
