"""Erasing a player from every table that keeps text."""

from collections.abc import Collection

from sqlalchemy import delete, select, update

from events.club.roles import Role
from events.commands import erasure
from events.commands.club_writer import ClubTransaction
from events.commands.dealing import lobbies
from projections.engine.runner import PROJECTIONS
from service.auth.tokens import revoke, tokens
from service.wiring import Tablelog
from worker import scrubbing
from worker.scrubbing import Scrubber

_REWRITTEN = "texts, players, aliases, tokens, scoreboards, placings, bonuses, rulings"
_REWRITTEN += ", league_tables, dealt_tables"


def erase_from_the_database(
    desk: ClubTransaction, player_id: str, keep: Collection[str] = ()
) -> None:
    erased, mentions = erasure.erase(desk, player_id, keep)
    connection, records = desk.connection, desk.book.records_of(player_id)
    for token in connection.execute(select(tokens).filter_by(club_id=desk.club_id)).all():
        theirs = desk.book.phones.get(token.id) in records
        if theirs and token.role == Role.VIEWER:
            revoke(connection, desk.club_id, token.id)
        if theirs or mentions(token.name):
            connection.execute(update(tokens).filter_by(id=token.id).values(name=""))
    lobbies.unseat(
        connection, desk.club_id, lambda guest: guest.link in records or mentions(guest.name)
    )
    for table in (projection.table for projection in PROJECTIONS):
        for match_id in erased.matches:
            connection.execute(delete(table).filter_by(match_id=match_id))
    scrubbing.note_due(connection, desk.club_id, _REWRITTEN)


def scrubber(tablelog: Tablelog) -> Scrubber:
    return Scrubber(tablelog.database, tablelog.runner, tablelog.settings.data)
